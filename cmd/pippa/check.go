package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const checkedFires = 3

type checkCmd struct {
	File     string `arg:"" optional:"" help:"The config file (default: pippa.yaml in the data directory)." type:"path"`
	Config   string `help:"The same as FILE." placeholder:"FILE" type:"path"`
	LastGood bool   `help:"Print the last version of that file that a node ran on."`
}

type checkedConfig struct {
	OK       bool         `json:"ok"`
	Jobs     []checkedJob `json:"jobs"`
	Warnings []string     `json:"warnings"`
}

type checkedJob struct {
	messages.Job
	Eligible bool        `json:"eligible"`
	Zone     string      `json:"zone"`
	InWords  string      `json:"schedule_in_words"`
	Next     []time.Time `json:"next"`
}

func (c *checkCmd) Run(a *app) error {
	if c.File != "" && c.Config != "" && c.File != c.Config {
		return errors.New("give the file once: either by itself or with --config")
	}
	c.Config = cmp.Or(c.File, c.Config)
	if c.LastGood {
		return c.printLastGood(a)
	}
	settings, warnings, err := a.loadConfig(c.Config)
	if err != nil {
		return err
	}
	checked := checkedConfig{OK: true, Jobs: []checkedJob{}, Warnings: append([]string{}, warnings...)}
	now := time.Now()
	for _, job := range settings.Jobs {
		fires, err := view.PreviewJob(settings, now, job, checkedFires)
		if err != nil {
			return err
		}
		checked.Jobs = append(checked.Jobs, checkedJob{job, outcome.Eligible(job), fires.Zone, fires.InWords, fires.Times})
		for _, warning := range outcome.Warnings(job, settings, now) {
			checked.Warnings = append(checked.Warnings, fmt.Sprintf("job %s: %s", job.ID, warning.Message))
		}
	}
	return a.show(checked, func() {
		rows := [][]any{{"ID", "ACTION", "SCHEDULE", "NOTIFY", "MASTER CHIEF", "NEXT", "THEN"}}
		for _, job := range checked.Jobs {
			rows = append(rows, []any{job.ID, job.Action(), job.InWords, cmp.Or(job.Notify, "-"), job.reach(), job.fire(0, settings.Zone), job.fire(1, settings.Zone)})
		}
		if len(checked.Jobs) > 0 {
			a.table(rows...)
			a.printf("\n")
		}
		for _, warning := range checked.Warnings {
			a.printf("Warning: %s\n", warning)
		}
		a.printf("%s is valid, with %s.\n", a.configPath(c.Config), wordlist.Count(len(checked.Jobs), "job"))
	})
}

type keptConfig struct {
	File string `json:"file"`
	Text string `json:"text"`
}

func (c *checkCmd) printLastGood(a *app) error {
	kept, err := config.Read(config.LastGoodPath(a.data, a.configPath(c.Config)))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("no node in %s has kept a copy of %s; if yours runs with --config, give the same here", a.data, a.configPath(c.Config))
	}
	if err != nil {
		return err
	}
	if a.json {
		return a.show(keptConfig{kept.Path, string(kept.Saved)}, nil)
	}
	_, err = a.stdout.Write(kept.Saved)
	return err
}

func (j checkedJob) reach() string {
	if j.Eligible {
		return "eligible"
	}
	return "not eligible"
}

func (j checkedJob) fire(index int, owner *time.Location) string {
	switch {
	case j.Paused && index == 0:
		return "paused"
	case len(j.Next) == 0 && index == 0:
		return cmp.Or(view.OtherStarts(j.Job), "-")
	case j.Paused || index >= len(j.Next):
		return "-"
	default:
		return slotTime(j.Next[index], owner, j.Next[index].Location(), "Mon 2006-01-02 15:04 MST")
	}
}
