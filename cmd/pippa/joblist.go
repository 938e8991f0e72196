package main

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const slotLayout = "Mon 2006-01-02 15:04:05 MST"

type jobListCmd struct{}

func (jobListCmd) Run(a *app) error {
	jobs, err := listAll(a, "/v1/jobs", func(job view.JobInfo) messages.JobID { return job.ID })
	if err != nil {
		return err
	}
	return a.show(jobs, func() {
		if len(jobs.Items) == 0 {
			a.printf("There are no jobs. Try: pippa job add --schedule 'every 1h' --command 'df -h .'\n")
			return
		}
		rows := [][]any{{"ID", "SCHEDULE", "NEXT", "LAST", "NOTIFY", "DOES"}}
		for _, job := range jobs.Items {
			rows = append(rows, []any{
				job.ID, cmp.Or(job.Schedule, "-"), a.nextRun(job, "2006-01-02 15:04 MST"), lastStatus(job), cmp.Or(job.Notify, "-"),
				abridged(cmp.Or(job.Name, job.Prompt, job.Command, job.Remind, "(expects a ping)")),
			})
		}
		a.table(rows...)
		for _, job := range jobs.Items {
			a.warnOf(job)
		}
	})
}

func (a *app) nextRun(job view.JobInfo, layout string) string {
	switch zone, err := schedule.Zone(job.Zone); {
	case job.Paused:
		return "paused"
	case job.NextRun.IsZero():
		return cmp.Or(job.OtherStarts(), "none")
	case err != nil:
		return job.NextRun.In(a.ownerZone()).Format(layout)
	default:
		return slotTime(job.NextRun, a.ownerZone(), zone, layout)
	}
}

func lastStatus(job view.JobInfo) string {
	switch {
	case job.Running != "":
		return "running"
	case job.Last == nil:
		return "-"
	default:
		return string(job.Last.Status)
	}
}

// abridged keeps a table's last column from wrapping.
func abridged(text string) string {
	const width = 60
	if letters := []rune(oneLine(text)); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return text
}

func (a *app) warnOf(job view.JobInfo) {
	for _, warning := range job.Warnings {
		a.printf("warning: %s: %s\n", job.ID, warning.Message)
	}
}

func (a *app) showChange(verb string, job view.JobInfo) error {
	return a.show(job, func() {
		switch {
		case job.Paused:
			a.printf("%s %s. It fires again after `pippa job resume %[2]s`.\n", verb, job.ID)
		case job.Expect:
			a.printf("%s %s. Next ping: %s, and up to %s later.\n", verb, job.ID, a.nextRun(job, slotLayout), job.GraceLimit())
		default:
			a.printf("%s %s. Next run: %s. `pippa job run %[2]s` runs it now.\n", verb, job.ID, a.nextRun(job, slotLayout))
		}
		if job.Schedule != "" {
			a.printf("Schedule: %s.\n", job.InWords)
		}
		if address := cmp.Or(job.HookURL, job.PingURL); address != "" {
			a.printf("Its secret address: %s\n", address)
		}
		a.warnOf(job)
	})
}

type jobShowCmd struct{ jobArg }

func (c *jobShowCmd) Run(a *app) error {
	job, err := call[view.JobInfo](a, http.MethodGet, c.path(""), nil)
	if err != nil {
		return err
	}
	return a.show(job, func() {
		facts, width := a.jobFacts(job), 0
		for _, fact := range facts {
			width = max(width, len(fact[0]))
		}
		for _, fact := range facts {
			if fact[1] != "" {
				a.printf("%-*s %s\n", width, fact[0], strings.ReplaceAll(fact[1], "\n", "\n"+strings.Repeat(" ", width+1)))
			}
		}
		a.warnOf(job)
	})
}

func (a *app) jobFacts(job view.JobInfo) [][2]string {
	home, reports, last := "the store", "never", ""
	if job.Home == messages.InFile {
		home = "pippa.yaml"
	}
	if job.Eligible {
		reports = "actionable outcomes, to Master Chief"
		if job.Push {
			reports += " and the push channel"
		}
	}
	if job.Last != nil {
		last = strings.TrimSuffix(string(job.Last.ID)+", "+a.when(job.Last.EndedAt)+": "+string(job.Last.Status)+": "+job.Last.Summary, ": ")
	}
	// These three are shown as they apply, set or not.
	job.Timezone, job.Timeout, job.CatchUp = job.Zone, job.TimeLimit(), new(job.LateLimit())
	if job.Expect {
		job.Timeout, job.CatchUp, job.Grace = 0, nil, new(job.GraceLimit())
	}
	var waiting string
	if job.Waiting > 0 {
		waiting = wordlist.Count(job.Waiting, "trigger")
	}
	var facts [][2]string
	for _, field := range messages.JobFields() {
		facts = append(facts, [2]string{field.Name, field.Text(job.Job)})
	}
	return append(facts, [][2]string{
		{"runs", job.InWords}, {"defined in", home}, {"reports", reports}, {"next run", a.nextRun(job, slotLayout)}, {"running", string(job.Running)}, {"last run", last},
		{"waiting", waiting}, {"hook_url", job.HookURL}, {"ping_url", job.PingURL},
	}...)
}

type jobNextCmd struct {
	Schedule string `required:"" help:"Such as 'every weekday at 8:30', 'every 15m', 'tomorrow 9:00', or five cron fields." placeholder:"WHEN"`
	Timezone string `help:"Such as Asia/Seoul. Default: the owner's." placeholder:"ZONE"`
	After    string `help:"Count from this time and not from now." placeholder:"TIME"`
	Count    uint16 `default:"5" help:"How many to show."`
}

func (c *jobNextCmd) Run(a *app) error {
	zone, err := schedule.Zone(c.Timezone)
	if c.Timezone == "" {
		zone = a.ownerZone()
	}
	if err != nil {
		return &schedule.FieldError{Field: "timezone", Problem: err.Error()}
	}
	after := time.Now().Truncate(time.Second)
	if c.After != "" {
		after, err = schedule.ParseTime(c.After, zone)
		if err != nil {
			return &schedule.FieldError{Field: "after", Problem: err.Error()}
		}
	}
	slots, err := schedule.AsSaved(messages.Job{Schedule: c.Schedule}, zone, after)
	if err != nil {
		return err
	}
	times := slots.Upcoming(after, after, int(c.Count))
	return a.show(times, func() {
		if len(times) == 0 && !slots.AtStart() {
			a.printf("It has no time left to fire at.\n")
		}
		for _, at := range times {
			a.printf("%s\n", at.Format(slotLayout))
		}
		a.printf("It runs %s.\n", slots.InWords())
	})
}
