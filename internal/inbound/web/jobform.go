package web

import (
	"cmp"
	"errors"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const previewedFires = 3

// jobForm adds a job or, if Job has an id, edits it.
type jobForm struct {
	heading
	Job      messages.Job
	Action   string
	Channels []string
	// The template lays out the id, name, schedule and notify itself.
	Actions []jobField
	Groups  map[fieldGroup][]jobField
}

// fieldGroup is a part of the form.
type fieldGroup string

// fieldGroups places fields. One that is not here goes under "uses".
var fieldGroups = map[string]fieldGroup{
	"timezone": "when", "grace": "expect",
	"hook": "starts", "hook_secret_env": "starts", "after": "starts", "watch": "starts", "precheck": "precheck",
	"retries": "breaks", "retry_delay": "breaks", "timeout": "breaks", "catch_up": "breaks",
	"notify_on": "tells", "push": "tells", "chief_report": "tells",
}

// In lists a group's fields.
func (f jobForm) In(group fieldGroup) []jobField { return f.Groups[group] }

// Uses reports whether the job sets one of a group's fields.
func (f jobForm) Uses(group fieldGroup) bool {
	return slices.ContainsFunc(f.Groups[group], func(field jobField) bool { return field.Value != "" })
}

// jobField is a field that has a label, with one job's value.
type jobField struct {
	messages.JobField
	Value string
}

func labelledFields(job messages.Job) (fields []jobField) {
	for _, field := range messages.JobFields() {
		if field.Label != "" {
			fields = append(fields, jobField{field, field.Text(job)})
		}
	}
	return fields
}

func (s *site) loadJobForm(r *http.Request, store persistence.Reader) (jobForm, error) {
	settings := s.Settings()
	form := jobForm{
		heading: heading{"Add a job", tabJobs}, Job: messages.Job{Notify: messages.NotifyChief, Push: settings.Channels.Push != ""},
		Action: string(messages.DoPrompt), Groups: map[fieldGroup][]jobField{},
	}
	if len(settings.Models) == 0 {
		form.Action = string(messages.DoCommand)
	}
	if r.PathValue("id") != "" {
		job, err := findJob(r, store)
		if err != nil {
			return form, err
		}
		if job.Home == messages.InFile {
			return form, messages.Invalid.Errorf("This job belongs to pippa.yaml. Edit it there; the node picks up the change.")
		}
		form.Title, form.Job, form.Action = "Edit "+jobName(job.Job), job.Job, string(job.Job.Action())
	}
	for _, channel := range messages.AllChannels() {
		if settings.Channels.Has(channel) || form.Job.Notify == messages.Notify(channel) {
			form.Channels = append(form.Channels, string(channel))
		}
	}
	// These fields name an entry of the config, and are left out when it has none.
	entries := map[string][]string{"model": slices.Sorted(maps.Keys(settings.Models)), "queue": slices.Sorted(maps.Keys(settings.Queues))}
	for _, field := range labelledFields(form.Job) {
		if names, namesEntry := entries[field.Name]; namesEntry {
			field.Choices = entryChoices(field, names)
		}
		if field.Name == "timezone" {
			field.Hint = s.zoneName()
		}
		if field.Action != "" {
			form.Actions = append(form.Actions, field)
		} else if len(field.Choices) != 1 {
			group := cmp.Or(fieldGroups[field.Name], "uses")
			form.Groups[group] = append(form.Groups[group], field)
		}
	}
	return form, nil
}

// entryChoices includes the job's own, even if the config has lost it, so that saving never drops it unseen.
func entryChoices(field jobField, names []string) []messages.FieldChoice {
	if field.Value != "" && !slices.Contains(names, field.Value) {
		names = append(names, field.Value)
	}
	choices := []messages.FieldChoice{{Label: field.Hint}}
	for _, name := range names {
		choices = append(choices, messages.FieldChoice{Value: name, Label: name})
	}
	return choices
}

// fires previews a schedule while it is typed, so a mistake is not an error of the request.
type fires struct {
	Blank   bool
	Times   []template.HTML
	Problem string
	InWords string
}

func (s *site) loadFires(r *http.Request, _ persistence.Reader) (fires, error) {
	text := r.URL.Query().Get("schedule")
	if strings.TrimSpace(text) == "" {
		return fires{Blank: true}, nil
	}
	timezone := strings.TrimSpace(r.URL.Query().Get("timezone"))
	upcoming, err := view.Preview(s.Settings(), time.Now(), text, timezone, previewedFires)
	if field, ok := errors.AsType[*schedule.FieldError](err); ok {
		return fires{Problem: field.Problem}, nil
	}
	said := fires{InWords: upcoming.InWords}
	for _, at := range upcoming.Times {
		said.Times = append(said.Times, s.zoned(at, timezone))
	}
	return said, err
}
