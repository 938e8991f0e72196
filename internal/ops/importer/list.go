package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// parseList reads another assistant's jobs: a list or a map by id, alone or under "jobs".
func parseList(text []byte, options Options) (File, error) {
	var page struct {
		Jobs    json.RawMessage
		HasMore bool
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &page)); broken {
		return File{}, fmt.Errorf("this is not valid JSON on line %d; is it cut short?", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	}
	if page.Jobs != nil {
		text = page.Jobs
	}
	var jobs []json.RawMessage
	if json.Unmarshal(text, &jobs) != nil {
		var byID map[string]json.RawMessage
		if json.Unmarshal(text, &byID) != nil {
			return File{}, errors.New(`"jobs" is not a list of jobs`)
		}
		for _, id := range slices.Sorted(maps.Keys(byID)) {
			jobs = append(jobs, byID[id])
		}
	}
	if len(jobs) > messages.MaxJobs {
		return File{}, errTooMany
	}
	file, decode := File{Format: Hermes}, decodeAs[hermesJob]
	if slices.ContainsFunc(jobs, hasPayload) {
		file.Format, decode = OpenClaw, decodeAs[openClawJob]
	}
	if page.HasMore {
		file.Note = "The list has more pages than this one; import each of them."
	}
	for i, raw := range jobs {
		entry := options.checked(decode(raw, options.Base))
		entry.Line = i + 1
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}

func hasPayload(job json.RawMessage) bool {
	var fields struct{ Payload json.RawMessage }
	return json.Unmarshal(job, &fields) == nil && fields.Payload != nil
}

// fromList starts the entry of a listed job. Its id follows from the one that it had.
func fromList(base messages.Job, id, name string, enabled *bool) Entry {
	base.ID, base.Name = idFrom(cmp.Or(name, "job"), cmp.Or(id, name)), name
	base.Paused = base.Paused || enabled != nil && !*enabled
	return Entry{Job: &base}
}

// deliverTo carries over a channel that Pippa has too. The chat or address is the one in pippa.yaml.
func (e *Entry) deliverTo(name, address string) {
	channel := messages.Channel(strings.ToLower(name))
	if !channel.Known() {
		e.AddNote("it delivered to %.40q, which is not carried over; name a channel in notify to get its results", name)
		return
	}
	e.Job.Notify = messages.Notify(channel)
	if address != "" {
		e.AddNote("its results go to your own %s channel, not to %.60q", channel, address)
	}
}
