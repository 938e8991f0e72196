package telegram

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxJobs keeps the answer to /jobs to a message or two.
const maxJobs = 40

func (d *doorway) jobs() (messages.Notice, error) {
	jobs, err := view.Jobs(d.store, d.nodeSettings(), time.Now(), view.JobPage{Limit: maxJobs})
	if len(jobs.Items) == 0 {
		return say("There are no jobs yet. Ask for one, as in: remind me to stretch at 15:00."), err
	}
	var lines []string
	for _, job := range jobs.Items {
		lines = append(lines, describeJob(job, d.nodeSettings().Zone))
	}
	if more := persistence.Jobs.Count(d.store, persistence.Range{}) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	notice := say(strings.Join(lines, "\n\n"))
	notice.Plain, notice.Link = true, "/jobs"
	return notice, nil
}

func describeJob(job view.JobInfo, zone *time.Location) string {
	var facts []string
	switch {
	case job.Running != "":
		facts = append(facts, "running now")
	case job.Paused:
		facts = append(facts, "paused")
	case !job.NextRun.IsZero():
		facts = append(facts, "next "+job.NextRun.In(zone).Format("Mon 2 Jan 15:04"))
	}
	if job.Last == nil {
		facts = append(facts, "not run yet")
	} else {
		facts = append(facts, "last run: "+strings.ReplaceAll(string(job.Last.Status), "_", " "))
	}
	return fmt.Sprintf("%s: %s\n%s", job.Title(), cmp.Or(job.InWords, "no schedule"), strings.Join(facts, "; "))
}
