package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/ops/salvage"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/persistence"
)

type salvageCmd struct {
	NewDir string `arg:"" type:"path" name:"new_dir" help:"The data directory to make. It must be missing or empty."`
}

type salvagedStore struct {
	DataDir string `json:"data_dir"`
	salvage.Report
}

func (c *salvageCmd) Run(a *app) error {
	if _, err := a.storeDir(); err != nil {
		return err
	}
	if config.Contains(a.data, c.NewDir) {
		return fmt.Errorf("%s is inside %s, which salvage never changes; give a path outside it", c.NewDir, a.data)
	}
	report, err := salvage.DataDir(a.data, c.NewDir)
	if errors.Is(err, persistence.ErrInUse) {
		return fmt.Errorf("a node is running on %s; stop it first", a.data)
	}
	if err != nil {
		return fmt.Errorf("nothing was salvaged: %w", err)
	}
	report.Losses, report.Mended = append([]persistence.Loss{}, report.Losses...), append([]salvage.Mended{}, report.Mended...)
	return a.show(salvagedStore{c.NewDir, report}, func() {
		printSalvage(a, report)
		a.printf("Salvaged into %s. Start the node with `pippa serve --data %s`.\n", c.NewDir, terminal.ShellWord(c.NewDir))
	})
}

func printSalvage(a *app, report salvage.Report) {
	if report.Damage == "" && len(report.Losses)+len(report.Mended) == 0 {
		a.printf("The store is sound, and nothing was lost.\n")
		return
	}
	if report.Damage != "" {
		a.printf("The store is damaged: %s.\n", oneLine(report.Damage))
	}
	if len(report.Losses) > 0 {
		a.printf("\nCould not be read. Records of these kinds may be lost, or be as they were earlier:\n")
	}
	for _, loss := range report.Losses {
		a.printf("  %s%s: %s\n", oneLine(loss.What), a.period(loss.From, loss.To), cmp.Or(strings.Join(loss.Kinds, ", "), "any kind"))
	}
	if len(report.Mended) > 0 {
		a.printf("\nMended:\n")
	}
	for _, mended := range report.Mended {
		a.printf("  %s%s: %d\n", mended.What, a.period(mended.From, mended.To), mended.Count)
	}
	a.printf("\nWhat you removed may be back: check `pippa job list`, `pippa key list` and `pippa approve --list`.\n")
}

func (a *app) period(from, to time.Time) string {
	first, last := a.instant(from), a.instant(to)
	switch {
	case from.IsZero() && to.IsZero():
		return ""
	case from.IsZero():
		return " (until " + last + ")"
	case to.IsZero():
		return " (since " + first + ")"
	case first == last:
		return " (at " + first + ")"
	default:
		return " (" + first + " to " + last + ")"
	}
}
