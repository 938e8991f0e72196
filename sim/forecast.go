package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/tally"
)

const (
	// maxForecastRuns keeps a forecast's store, which is in memory, to a few hundred megabytes.
	maxForecastRuns = 100_000

	assumedModelTime   = 20 * time.Second
	assumedCommandTime = 500 * time.Millisecond
	assumedReplyTokens = 300
	assumedAckTime     = "09:00"
)

// Premises is what a forecast is told to assume.
type Premises struct {
	Start time.Time
	// StartText, if it is set, replaces Start. It is a date, or a date and time, in the config's zone.
	StartText string
	Days      int
	// NeedsYou is how many of a job's runs there are for each that needs the owner. Zero means that none does.
	NeedsYou int
}

// Forecast is what a config would do.
type Forecast struct {
	Start       time.Time     `json:"start"`
	Days        int           `json:"days"`
	Assumptions []string      `json:"assumptions"`
	Jobs        []JobForecast `json:"jobs"`
	ModelCalls  int           `json:"model_calls"`
	Tokens      int           `json:"tokens"`
	// Lines includes the engine's own, such as that the budget is spent.
	Lines int `json:"lines"`
	// BusiestHour is nil if nothing runs.
	BusiestHour *Hour       `json:"busiest_hour"`
	Warnings    []string    `json:"warnings"`
	Violations  []Violation `json:"violations"`
}

// JobForecast is one job's share.
type JobForecast struct {
	ID   messages.JobID `json:"id"`
	Runs int            `json:"runs"`
	// Failed counts runs that the engine would fail, as on a timeout or a spent budget.
	Failed     int  `json:"failed"`
	Overlapped int  `json:"overlapped"`
	ModelCalls int  `json:"model_calls"`
	Tokens     int  `json:"tokens"`
	Lines      int  `json:"lines"`
	Paused     bool `json:"paused"`
	// Unreachable says why the job can never reach the owner, if it cannot.
	Unreachable string `json:"unreachable,omitempty"`
}

// Hour is an hour's runs, model calls and lines in Master Chief.
type Hour struct {
	Start time.Time `json:"start"`
	tally.Load
}

// ForecastConfig runs a pippa.yaml in the simulator. It runs no command and calls no service.
func ForecastConfig(path string, premises Premises) (Forecast, error) {
	saved, err := readFile(path)
	if err != nil {
		return Forecast{}, fmt.Errorf("cannot read the config: %w", err)
	}
	file, err := yamlfile.Parse(path, saved)
	if err != nil {
		return Forecast{}, err
	}
	if premises.Days < 1 || premises.Days > script.MaxDays {
		return Forecast{}, fmt.Errorf("a forecast is for 1 to %d days", script.MaxDays)
	}
	scenario, err := script.ForConfig(path, file, premises.Start, time.Duration(premises.Days)*24*time.Hour)
	if err != nil {
		return Forecast{}, err
	}
	if text := strings.TrimSpace(premises.StartText); text != "" {
		if len(text) == len(time.DateOnly) {
			text += "T00:00"
		}
		premises.Start, err = schedule.ParseTime(text, scenario.Settings.Zone)
		if err != nil {
			return Forecast{}, fmt.Errorf("cannot start at %.60q; write a time like 2027-03-01 or 2027-03-01T09:00", premises.StartText)
		}
		scenario.Begins = premises.Start.In(scenario.Settings.Zone)
	}
	if runs := countSlots(scenario); runs > maxForecastRuns {
		return Forecast{}, fmt.Errorf("%d days of this config are %d runs, and a forecast takes at most %d; "+
			"ask for fewer days, or pause the most frequent job", premises.Days, runs, maxForecastRuns)
	}
	assume(scenario, premises)
	result, err := (&Scenario{script: scenario}).Run(Options{Seed: defaultSeed})
	return forecastOf(scenario, premises, result), err
}

func countSlots(scenario *script.Scenario) int {
	count, start := 0, scenario.Begins
	for _, job := range scenario.Settings.Jobs {
		if slots, err := schedule.Of(job, scenario.Settings.Zone); err == nil && !job.Paused {
			count += slots.Between(start, start.Add(scenario.Lasts.Std()), start).Count
		}
	}
	return count
}

// assume scripts each job's worker, and an owner who reads Master Chief daily.
func assume(scenario *script.Scenario, premises Premises) {
	// Coop is left out, and its idle ticks would be most of the work.
	scenario.Settings.Coop.Tick = messages.Duration(time.Hour)
	for _, job := range scenario.Settings.Jobs {
		if job.Expect {
			assumePings(scenario, job)
			continue
		}
		if job.Watch != "" {
			scenario.Commands = append(scenario.Commands, script.Script{For: job.Watch, Answers: []script.Answer{{Text: "Look {n}."}}})
		}
		quiet := script.Answer{Receipt: messages.Success, Tokens: assumedReplyTokens, Takes: messages.Duration(assumedModelTime)}
		scripts := &scenario.Model
		if job.Command != "" {
			quiet.Tokens, quiet.Takes, scripts = 0, messages.Duration(assumedCommandTime), &scenario.Commands
		}
		news := quiet
		news.Receipt, news.Summary, news.Drafts = messages.Question, "Matter {n} needs you.", job.Queue
		answers := []script.Answer{quiet, news}
		switch answers[0].Times = premises.NeedsYou - 1; premises.NeedsYou {
		case 0:
			answers = answers[:1]
		case 1:
			answers = answers[1:]
		}
		*scripts = append(*scripts, script.Script{For: string(job.ID), Answers: answers})
	}
	scenario.Daily(assumedAckTime, script.Action{Ack: script.AckAll})
}

// assumePings has a good ping come at each of the job's slots.
func assumePings(scenario *script.Scenario, job messages.Job) {
	slots, err := schedule.Of(job, scenario.Settings.Zone)
	if err != nil || job.Paused {
		return
	}
	step, start := &script.Step{Action: script.Action{Ping: &script.Ping{Job: job.ID}}}, scenario.Begins
	for slot := slots.Next(start, start); !slot.IsZero() && slot.Sub(start) <= scenario.Lasts.Std(); slot = slots.Next(slot, start) {
		scenario.Cues = append(scenario.Cues, script.Cue{Step: step, After: slot.Sub(start)})
	}
}

func assumptions(scenario *script.Scenario, premises Premises) []string {
	outcomes := "Every run succeeds."
	if premises.NeedsYou > 0 {
		outcomes = fmt.Sprintf("One run in %d of each job needs you, about something new each time; the rest succeed.", premises.NeedsYou)
	}
	stated := []string{
		outcomes,
		fmt.Sprintf("A prompt is one model call of %s with a %d-token answer and no tools. A command takes %s.",
			assumedModelTime, assumedReplyTokens, assumedCommandTime),
		"Every precheck finds work, every service answers, and the node stays up.",
		"You acknowledge everything at " + assumedAckTime + " each day. Your own turns, Coop and jobs outside this file are left out.",
	}
	if slices.ContainsFunc(scenario.Settings.Jobs, func(job messages.Job) bool { return job.Hook || job.Watch != "" || job.Expect }) {
		stated = append(stated, "Every watch finds a change, every ping is good and on time, and nothing is posted to a hook.")
	}
	if scenario.Config.Entry("models").Shape != yamlfile.Mapping {
		stated = append(stated, "The file names no model, so one is given to the node with --model.")
	}
	return stated
}

func forecastOf(scenario *script.Scenario, premises Premises, result Result) Forecast {
	settings := scenario.Settings
	forecast := Forecast{
		Start: scenario.Begins, Days: premises.Days, Assumptions: assumptions(scenario, premises), Jobs: []JobForecast{},
		ModelCalls: result.ModelCalls, Tokens: result.Tokens, Lines: result.Master.ReportRows,
		Warnings: append([]string{}, scenario.Warnings...), Violations: result.Violations,
	}
	for _, job := range settings.Jobs {
		count := func(name string) int { return result.Counts["jobs."+string(job.ID)+"."+name] }
		share := JobForecast{
			ID: job.ID, Runs: count("runs"), Failed: count("failed"), Overlapped: count("overlapped"),
			ModelCalls: count("model_calls"), Tokens: count("tokens"), Lines: count("lines"), Paused: job.Paused,
		}
		for _, warning := range outcome.Warnings(job, settings, scenario.Begins) {
			if warning.Kind == messages.WarnUnreachable {
				share.Unreachable = warning.Message
			}
		}
		forecast.Jobs = append(forecast.Jobs, share)
	}
	if hours := slices.Sorted(maps.Keys(result.hours)); len(hours) > 0 {
		busiest := slices.MaxFunc(hours, func(a, b int64) int {
			x, y := result.hours[a], result.hours[b]
			return cmp.Or(cmp.Compare(x.Runs, y.Runs), cmp.Compare(x.ModelCalls, y.ModelCalls), cmp.Compare(x.Lines, y.Lines))
		})
		forecast.BusiestHour = &Hour{time.Unix(busiest, 0).In(settings.Zone), result.hours[busiest]}
	}
	return forecast
}
