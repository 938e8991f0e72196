package api

import (
	"context"
	"os"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/version"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Status is the node at a glance.
type Status struct {
	Version     string    `json:"version"`
	URL         string    `json:"url"`
	PID         int       `json:"pid"`
	StartedAt   time.Time `json:"started_at"`
	DataDir     string    `json:"data_dir"`
	Workspace   string    `json:"workspace"`
	Config      string    `json:"config"`
	ConfigError string    `json:"config_error,omitempty" doc:"Why the file's last edit is not in use"`
	StoreBytes  uint64    `json:"store_bytes"`
	Model       string    `json:"model" doc:"The one that Master Chief runs on"`
	Needs       int       `json:"needs"`
	Jobs        JobCounts `json:"jobs"`
	LiveTurns   int       `json:"live_turns"`
	OpenItems   int       `json:"coop_open"`
	HeldItems   int       `json:"coop_held"`
	Unsent      int       `json:"outbox_unsent"`

	Upkeep []messages.Upkeep `json:"upkeep" doc:"The automatic backup and the heartbeat, if they are configured, and the store's weekly check"`
}

// JobCounts is the jobs' part of [Status].
type JobCounts struct {
	Total   int            `json:"total"`
	Running int            `json:"running"`
	Failing int            `json:"failing"`
	Paused  int            `json:"paused"`
	Next    messages.JobID `json:"next,omitempty"`
	NextAt  time.Time      `json:"next_at,omitzero"`
}

func (s *server) status(context.Context, *struct{}) (Status, error) {
	files, settings, all := s.Ops.Files(), s.Settings(), persistence.Range{}
	model, _ := settings.ModelFor(messages.TurnSpec{Conversation: messages.Master, Origin: messages.FromOwner})
	status := Status{
		Version: version.Current().Version, URL: settings.BaseURL, PID: os.Getpid(), StartedAt: s.Started.UTC(),
		DataDir: files.DataDir, Workspace: files.Workspace, Config: files.Config,
		StoreBytes: s.Store.DiskBytes(), Model: model.Name, Needs: view.NeedCount(s.Store), Jobs: s.countJobs(settings),
		LiveTurns: persistence.LiveTurns.Count(s.Store, all),
		OpenItems: persistence.ItemsByState.Count(s.Store, persistence.Under(messages.ItemOpen)),
		HeldItems: persistence.ItemsByState.Count(s.Store, persistence.Under(messages.ItemHeld)),
		Unsent:    persistence.UnsentDeliveries.Count(s.Store, all),
	}
	known := s.Ops.DoctorInput()
	status.Upkeep = known.Upkeep()
	if known.ConfigError != nil {
		status.ConfigError = known.ConfigError.Error()
	}
	return status, nil
}

func (s *server) countJobs(settings *messages.Settings) JobCounts {
	counts, now := JobCounts{Running: persistence.LiveRuns.Count(s.Store, persistence.Range{})}, time.Now()
	for record := range persistence.Jobs.Scan(s.Store, persistence.Range{}) {
		counts.Total++
		if outcome.Failing(record) {
			counts.Failing++
		}
		if record.Job.Paused {
			counts.Paused++
		} else if slots, err := schedule.Of(record.Job, settings.Zone); err == nil {
			if slot := slots.Next(now, record.Anchor); !slot.IsZero() && (counts.Next == "" || slot.Before(counts.NextAt)) {
				counts.Next, counts.NextAt = record.Job.ID, slot
			}
		}
	}
	return counts
}
