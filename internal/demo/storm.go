package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

// The storm starts once the newcomer has had time to open the page, and passes by itself.
const (
	stormStarts = 10 * time.Second
	stormLasts  = time.Minute
	// outageFile makes the mirrors fail while it is in the workspace.
	outageFile = "network-is-down"
)

func mirrorJobs() (jobs []messages.Job) {
	for _, folder := range strings.Fields("books calendar contacts invoices letters maps music notes recipes scans taxes videos") {
		jobs = append(jobs, messages.Job{
			ID: messages.JobID("mirror-" + folder), Name: "Mirror " + folder, Schedule: "every 5s", Notify: messages.NotifyChief,
			Command: fmt.Sprintf("if [ -e %s ]; then echo 'The mirror server does not answer' >&2; exit 1; fi", outageFile),
		})
	}
	return jobs
}

func (d *Demo) playStorm(ctx context.Context) {
	outage := filepath.Join(d.Node.Settings().Workspace, outageFile)
	if !guard.Sleep(ctx, stormStarts) {
		return
	}
	err := os.WriteFile(outage, nil, 0o600)
	if err == nil && guard.Sleep(ctx, stormLasts) {
		err = os.Remove(outage)
	}
	if err != nil {
		d.log.Error("the demo's storm could not be played", "error", err)
	}
}
