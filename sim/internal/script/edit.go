package script

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// standIn is the model of a config that names none. Like every model here, it is answered by the script.
const standIn = "ollama/scripted"

// Entry returns a mapping's value for a key, which is null if there is none.
func Entry(mapping config.Node, key string) config.Node {
	for _, child := range mapping.Children {
		if child.Key == key {
			return child
		}
	}
	return config.Node{Key: key}
}

// Text is a scalar entry of a mapping.
func Text(key, text string) config.Node { return config.Node{Key: key, Text: text, Scalar: true} }

// With returns the mapping with these entries set. A null entry removes its key.
func With(mapping config.Node, entries ...config.Node) config.Node {
	mapping.Mapping, mapping.Children = true, slices.Clone(mapping.Children)
	for _, entry := range entries {
		at := slices.IndexFunc(mapping.Children, func(old config.Node) bool { return old.Key == entry.Key })
		switch {
		case at >= 0 && present(entry):
			mapping.Children[at] = entry
		case at >= 0:
			mapping.Children = slices.Delete(mapping.Children, at, at+1)
		case present(entry):
			mapping.Children = append(mapping.Children, entry)
		}
	}
	return mapping
}

func (r *reader) settings(file config.Node) (*messages.Settings, []string) {
	// A run must not depend on the zone of the machine that it runs on.
	if !r.ownZone && !file.Scalar && !file.List && !present(Entry(file, "timezone")) {
		file = With(file, Text("timezone", "UTC"))
	}
	options := config.Options{DataDir: "/pippa-sim"}
	if !present(Entry(file, "models")) {
		options.Model = standIn
	}
	settings, warnings, err := config.ParseNode(r.path, file, options)
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return nil, nil
	}
	settings.BaseURL = cmp.Or(settings.BaseURL, "http://"+settings.Listen)
	return settings, warnings
}

// applyEdits works out the config after each step that edits the file, so that
// a bad edit is refused before anything runs.
func (r *reader) applyEdits(s *Scenario) {
	file := s.Config
	for i := range s.Cues {
		cue := &s.Cues[i]
		if r.err != nil {
			return
		}
		if edited, ok := r.edit(file, cue.Step); ok {
			file = edited
			cue.Settings, _ = r.settings(file)
		}
	}
}

// edit reports false for a step that leaves the file alone. A job that is not in the file is changed through the API.
func (r *reader) edit(file config.Node, step *Step) (config.Node, bool) {
	for _, fields := range []config.Node{step.EditConfig, step.EditJob, step.AddJob} {
		if present(fields) && !fields.Mapping {
			r.fail(step.Line, "%s takes keys with values, as in the config", fields.Key)
		}
	}
	if present(step.EditConfig) {
		return With(file, step.EditConfig.Children...), true
	}
	jobs := Entry(file, "jobs")
	id := cmp.Or(string(step.RemoveJob), Entry(step.EditJob, "id").Text)
	at := slices.IndexFunc(jobs.Children, func(job config.Node) bool { return Entry(job, "id").Text == id })
	if present(step.EditJob) && id == "" {
		r.fail(step.Line, "edit_job needs the job's id")
	}
	if id == "" || at < 0 {
		r.checkJobFields(step.AddJob)
		r.checkJobFields(step.EditJob)
		return file, false
	}
	jobs.Children = slices.Clone(jobs.Children)
	if step.RemoveJob != "" {
		jobs.Children = slices.Delete(jobs.Children, at, at+1)
	} else {
		jobs.Children[at] = With(jobs.Children[at], step.EditJob.Children...)
	}
	return With(file, jobs), true
}

func (r *reader) checkJobFields(fields config.Node) {
	if !present(fields) {
		return
	}
	if _, err := schedule.Patch(messages.Job{}, JobJSON(fields)); err != nil {
		r.fail(Line(fields.Line), "%v", err)
	}
}

// JobJSON is a job's fields as the API takes them.
func JobJSON(fields config.Node) json.RawMessage {
	object := map[string]any{}
	for _, field := range fields.Children {
		switch word := strings.ToLower(field.Text); {
		case field.List:
			var texts []string
			for _, entry := range field.Children {
				texts = append(texts, entry.Text)
			}
			object[field.Key] = texts
		case !field.Scalar:
			object[field.Key] = nil
		case (field.Key == "paused" || field.Key == "push") && (word == "true" || word == "false"):
			object[field.Key] = word == "true"
		default:
			object[field.Key] = field.Text
		}
	}
	encoded, _ := json.Marshal(object)
	return encoded
}
