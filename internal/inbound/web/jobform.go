package web

import (
	"errors"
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

const previewedFires = 4

// jobForm adds a job or, if Job has an id, edits it.
type jobForm struct {
	heading
	Job                      messages.Job
	Action                   string
	Zone                     string
	Channels, Models, Queues []string
}

func (s *site) loadJobForm(r *http.Request, store persistence.Reader) (jobForm, error) {
	settings := s.Settings()
	form := jobForm{
		heading: heading{"Add a job", tabJobs}, Job: messages.Job{Notify: messages.NotifyChief},
		Action: string(messages.DoPrompt), Zone: s.zoneName(),
	}
	if len(settings.Models) == 0 {
		form.Action = string(messages.DoCommand)
	}
	if r.PathValue("id") != "" {
		job, err := s.findJob(r, store)
		if err != nil {
			return form, err
		}
		if job.Home == messages.InFile {
			return form, messages.Invalid.Errorf("This job belongs to pippa.yaml. Edit it there; the node picks up the change.")
		}
		form.Title, form.Job, form.Action = "Edit "+jobName(job.Job), job.Job, string(job.Action())
	}
	for _, channel := range []messages.Channel{messages.Telegram, messages.Email, messages.Webhook} {
		if settings.Channels.Has(channel) || form.Job.Notify == messages.Notify(channel) {
			form.Channels = append(form.Channels, string(channel))
		}
	}
	form.Models, form.Queues = choices(settings.Models, form.Job.Model), choices(settings.Queues, form.Job.Queue)
	return form, nil
}

// choices includes the job's own, even if the config has lost it, so that saving never drops it unseen.
func choices[V any](entries map[string]V, chosen string) []string {
	names := slices.Sorted(maps.Keys(entries))
	if chosen != "" && !slices.Contains(names, chosen) {
		names = append(names, chosen)
	}
	return names
}

// ToolList is the job's tools as its field holds them.
func (f jobForm) ToolList() string { return strings.Join(f.Job.Tools, ", ") }

// fires previews a schedule while it is typed, so a mistake is not an error of the request.
type fires struct {
	Blank   bool
	Times   []time.Time
	Problem string
}

func (s *site) loadFires(r *http.Request, _ persistence.Reader) (fires, error) {
	text := r.URL.Query().Get("schedule")
	if strings.TrimSpace(text) == "" {
		return fires{Blank: true}, nil
	}
	upcoming, err := view.Preview(s.Settings(), time.Now(), text, strings.TrimSpace(r.URL.Query().Get("timezone")), previewedFires)
	if field, ok := errors.AsType[*schedule.FieldError](err); ok {
		return fires{Problem: field.Problem}, nil
	}
	return fires{Times: upcoming.Times}, err
}
