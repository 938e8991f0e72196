package main

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/messages"
)

type statusCmd struct{}

func (c *statusCmd) Run(a *app) error {
	status, err := call[api.Status](a, http.MethodGet, "/v1/status", nil)
	if err != nil {
		return err
	}
	return a.show(status, func() {
		uptime := messages.Duration(time.Since(status.StartedAt).Round(time.Second))
		jobs, config := status.Jobs, status.Config
		if status.ConfigError != "" {
			config = "the last edit was rejected: " + status.ConfigError
		}
		next := "-"
		if jobs.Next != "" {
			next = fmt.Sprintf("%s at %s", jobs.Next, a.when(jobs.NextAt))
		}
		upkeep := map[messages.UpkeepTask]string{}
		for _, state := range status.Upkeep {
			upkeep[state.Task] = doctor.UpkeepInWords(state, time.Now())
		}
		a.table(
			[]any{"Node", fmt.Sprintf("%s at %s, up %s", status.Version, status.URL, uptime)},
			[]any{"Data", fmt.Sprintf("%s, store %s", status.DataDir, doctor.Size(status.StoreBytes))},
			[]any{"Config", config},
			[]any{"Model", cmp.Or(status.Model, "none")},
			[]any{"Needs you", status.Needs},
			[]any{"Jobs", fmt.Sprintf("%d: %d running, %d failing, %d paused", jobs.Total, jobs.Running, jobs.Failing, jobs.Paused)},
			[]any{"Next run", next},
			[]any{"Turns", fmt.Sprintf("%d running or waiting", status.LiveTurns)},
			[]any{"Coop", fmt.Sprintf("%d open, %d held", status.OpenItems, status.HeldItems)},
			[]any{"Outbox", fmt.Sprintf("%d not sent", status.Unsent)},
			[]any{"Backup", cmp.Or(upkeep[messages.UpkeepBackup], "none is automatic")},
			[]any{"Store check", cmp.Or(upkeep[messages.UpkeepStoreCheck], "-")},
			[]any{"Heartbeat", cmp.Or(upkeep[messages.UpkeepHeartbeat], "none")},
		)
	})
}
