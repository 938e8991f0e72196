package script

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

// standIn is the model of a config that names none. Like every model here, it is answered by the script.
const standIn = "ollama/scripted"

func (r *reader) settings(file yamlfile.Node) (*messages.Settings, []string) {
	// A run must not depend on the zone of the machine that it runs on.
	if !r.ownZone && file.Shape != yamlfile.Scalar && file.Shape != yamlfile.List && file.Entry("timezone").Shape == yamlfile.Null {
		file = file.With(yamlfile.Pair("timezone", "UTC"))
	}
	options := config.Options{DataDir: "/pippa-sim"}
	if file.Entry("models").Shape == yamlfile.Null {
		options.Model = standIn
	}
	settings, warnings, err := config.FromNode(r.File, file, options)
	if err != nil {
		r.Err = cmp.Or(r.Err, err)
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
		if r.Err != nil {
			return
		}
		if edited, ok := r.edit(file, cue.Step); ok {
			file = edited
			cue.Settings, _ = r.settings(file)
		}
	}
}

// edit reports false for a step that leaves the file alone. A job that is not in the file is changed through the API.
func (r *reader) edit(file yamlfile.Node, step *Step) (yamlfile.Node, bool) {
	for _, fields := range []yamlfile.Node{step.EditConfig, step.EditJob, step.AddJob} {
		if fields.Shape != yamlfile.Null && fields.Shape != yamlfile.Mapping {
			r.Fail(step.Line, "%s takes keys with values, as in the config", fields.Key)
		}
	}
	if step.EditConfig.Shape != yamlfile.Null {
		return file.With(step.EditConfig.Children...), true
	}
	jobs := file.Entry("jobs")
	id := cmp.Or(string(step.RemoveJob), step.EditJob.Entry("id").Text)
	at := slices.IndexFunc(jobs.Children, func(job yamlfile.Node) bool { return job.Entry("id").Text == id })
	if step.EditJob.Shape != yamlfile.Null && id == "" {
		r.Fail(step.Line, "edit_job needs the job's id")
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
		jobs.Children[at] = jobs.Children[at].With(step.EditJob.Children...)
	}
	return file.With(jobs), true
}

func (r *reader) checkJobFields(fields yamlfile.Node) {
	if fields.Shape == yamlfile.Null {
		return
	}
	if _, err := schedule.Patch(messages.Job{}, JobJSON(fields)); err != nil {
		r.Fail(fields.Line, "%v", err)
	}
}

// isBare reports whether JSON writes the job's field without quotes.
func isBare(key string) bool {
	return slices.ContainsFunc(messages.JobFields(), func(field messages.JobField) bool {
		return field.Name == key && (field.Kind == messages.FieldSwitch || field.Kind == messages.FieldNumber)
	})
}

// JobJSON is a job's fields as the API takes them.
func JobJSON(fields yamlfile.Node) json.RawMessage {
	object := map[string]any{}
	for _, field := range fields.Children {
		switch word := strings.ToLower(field.Text); {
		case field.Shape == yamlfile.List:
			var texts []string
			for _, entry := range field.Children {
				texts = append(texts, entry.Text)
			}
			object[field.Key] = texts
		case field.Shape != yamlfile.Scalar:
			object[field.Key] = nil
		case isBare(field.Key) && json.Valid([]byte(word)):
			object[field.Key] = json.RawMessage(word)
		default:
			object[field.Key] = field.Text
		}
	}
	encoded, _ := json.Marshal(object)
	return encoded
}
