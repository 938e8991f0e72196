package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/ops/modelcheck"
	"github.com/pippa-runtime/pippa/internal/outbound/model"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

type modelCmd struct {
	Check modelCheckCmd `cmd:"" help:"Put sample cases to a model, and give a verdict for chat, jobs and Coop. It needs no running node."`
}

type modelCheckCmd struct {
	Entry  string `arg:"" optional:"" help:"An entry of models (default: default)."`
	Model  string `help:"Check this model, as serve takes it: ollama/NAME, openai/NAME or anthropic/NAME." placeholder:"PROVIDER/NAME"`
	Config string `help:"The config file (default: pippa.yaml in the data directory)." placeholder:"FILE" type:"path"`
}

func (c *modelCheckCmd) Run(a *app) error {
	settings, err := c.settings(a)
	if err != nil {
		return err
	}
	checked, err := c.pick(settings.Models)
	if err != nil {
		return err
	}
	client, bar := model.NewClient(slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))), newProgressBar(a)
	report, err := modelcheck.Check(a.ctx, modelcheck.Options{
		Model: client.Fit(a.ctx, checked), Call: client.Call, Timeout: settings.TurnTimeout.Std(), Progress: bar.show,
	})
	bar.clear()
	if err != nil {
		return err
	}
	return a.show(report, func() { a.printModelCheck(report) })
}

// settings needs no file when --model names the model.
func (c *modelCheckCmd) settings(a *app) (*messages.Settings, error) {
	if c.Entry != "" && c.Model != "" {
		return nil, errors.New("give an entry of models or --model, not both")
	}
	options := config.Options{DataDir: a.data, Model: c.Model}
	settings, _, err := config.Load(a.configPath(c.Config), options)
	if errors.Is(err, fs.ErrNotExist) && c.Config == "" {
		return config.WithoutFile(a.configPath(""), options)
	}
	return settings, err
}

func (c *modelCheckCmd) pick(models map[string]messages.Model) (messages.Model, error) {
	entry := cmp.Or(strings.ToLower(strings.TrimSpace(c.Entry)), messages.DefaultModel)
	picked, found := models[entry]
	switch {
	case found:
		return picked, nil
	case len(models) == 0:
		return picked, errors.New("the config names no model; give one, as in `pippa model check --model ollama/NAME`")
	default:
		return picked, fmt.Errorf("there is no entry %q under models; name one of %s, or use --model",
			entry, strings.Join(slices.Sorted(maps.Keys(models)), ", "))
	}
}

func (a *app) printModelCheck(report modelcheck.Report) {
	a.printf("%s, on %d model-labelled cases\n\n", modelName(report.Entry, report.Name), report.Cases)
	for _, result := range report.Results {
		if !result.Right {
			a.printf("  %-8s %s, %s: %s\n", missKind(result.Grade), result.Area, result.Name, oneLine(result.Problem))
		}
	}
	if report.Right < report.Cases {
		a.printf("\n")
	}
	row := func(name modelcheck.Area, s modelcheck.Score, verdict modelcheck.Verdict) []any {
		took := time.Duration(s.Seconds * float64(time.Second)).Round(100 * time.Millisecond)
		return []any{name, s.Cases, percent(s.ValidShare), percent(s.RightShare), s.Harmful, took, s.Input, s.Output, verdict}
	}
	rows := [][]any{{"FOR", "CASES", "VALID", "RIGHT", "HARMFUL", "TIME", "INPUT", "OUTPUT", "VERDICT"}}
	for _, area := range report.Areas {
		rows = append(rows, row(area.Area, area.Score, area.Verdict))
	}
	a.table(append(rows, row("total", report.Score, "-"))...)
	a.printf("\n%s\n", modelcheck.Scale)
	if report.SecondAsks > 0 {
		a.printf("%s needed a second ask for the receipt.\n", wordlist.Count(report.SecondAsks, "run"))
	}
	if report.Cost != nil {
		a.printf("The check cost %s.\n", money(*report.Cost))
	}
}

func missKind(grade modelcheck.Grade) string {
	switch {
	case grade.Harmful:
		return "harmful"
	case grade.Valid:
		return "wrong"
	default:
		return "invalid"
	}
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// progressBar redraws one line of a terminal. Anywhere else it prints a line for every tenth case.
type progressBar struct {
	app      *app
	began    time.Time
	terminal bool
}

func newProgressBar(a *app) progressBar {
	return progressBar{app: a, began: time.Now(), terminal: terminalWidth(a.stderr) > 0}
}

func (b progressBar) show(done, total int) {
	const width = 25
	line := fmt.Sprintf("[%-*s] %d/%d", width, strings.Repeat("#", width*done/total), done, total)
	if done > 0 {
		left := time.Since(b.began) / time.Duration(done) * time.Duration(total-done)
		line += ", about " + left.Round(time.Second).String() + " left"
	}
	if b.terminal {
		fmt.Fprint(b.app.stderr, "\r\x1b[K", line)
	} else if done%10 == 0 {
		fmt.Fprintln(b.app.stderr, line)
	}
}

func (b progressBar) clear() {
	if b.terminal {
		fmt.Fprint(b.app.stderr, "\r\x1b[K")
	}
}
