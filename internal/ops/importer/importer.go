// Package importer turns a crontab, or OpenClaw's or Hermes Agent's list of jobs, into Pippa's jobs.
package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// Format is whose file it is.
type Format string

// The formats.
const (
	Crontab  Format = "cron"
	OpenClaw Format = "OpenClaw"
	Hermes   Format = "Hermes Agent"
)

// Options says how to read a file.
type Options struct {
	// User is set for a system crontab, whose sixth field names a user. Only this user's lines become jobs.
	User string
	// Base gives every job the fields that the file does not. Its timeout is for commands.
	Base messages.Job
	// Now is what a one-time job must lie after.
	Now time.Time
}

// File is what was read.
type File struct {
	Format  Format
	Entries []Entry
	// Note concerns the whole file.
	Note string
}

// Entry is something that the file schedules.
type Entry struct {
	// Line is its line in a crontab, or its place in a list of jobs.
	Line int `json:"line"`
	// Job is nil for an entry that cannot become one. Note says why, or what was not carried over.
	Job  *messages.Job `json:"job"`
	Note string        `json:"note,omitempty"`
}

// AddNote adds to what the owner is told of the entry.
func (e *Entry) AddNote(format string, args ...any) {
	e.Note = strings.TrimPrefix(e.Note+"; "+fmt.Sprintf(format, args...), "; ")
}

func skipped(format string, args ...any) Entry { return Entry{Note: fmt.Sprintf(format, args...)} }

var errTooMany = fmt.Errorf("there are more entries than the limit of %d", messages.MaxJobs)

// Parse reads a file of any of the formats. An entry that is read again gets the same id.
func Parse(name string, saved []byte, options Options) (File, error) {
	text, err := textfile.Decode(name, saved)
	if err != nil {
		return File{}, err
	}
	file := File{Format: Crontab}
	if text := strings.TrimSpace(text); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		file, err = parseList([]byte(text), options)
		if err != nil {
			return file, fmt.Errorf("%s: %w", name, err)
		}
	} else {
		file.Entries, err = parseCrontab(name, text, options)
	}
	tellApart(file.Entries)
	return file, err
}

// checked skips an entry whose job the node would refuse.
func (o Options) checked(entry Entry) Entry {
	if entry.Job == nil {
		return entry
	}
	job, err := schedule.CheckJob(*entry.Job, nil)
	if err := cmp.Or(err, schedule.CheckAhead(job, time.Local, o.Now)); err != nil {
		return skipped("%v", err)
	}
	entry.Job = &job
	return entry
}

// decodeAs converts one job of a list. One whose fields have other types is skipped.
func decodeAs[T interface{ entry(base messages.Job) Entry }](raw json.RawMessage, base messages.Job) Entry {
	var job T
	err := json.Unmarshal(raw, &job)
	if wrong, named := errors.AsType[*json.UnmarshalTypeError](err); named && wrong.Field != "" {
		return skipped("its field %.60q is not as expected", strings.ToLower(wrong.Field))
	}
	if err != nil || string(raw) == "null" {
		return skipped("it is not a job")
	}
	return job.entry(base)
}
