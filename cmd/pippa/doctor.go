package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/persistence"
)

type doctorCmd struct{ configFlag }

func (c *doctorCmd) Run(a *app) error {
	slow := time.AfterFunc(3*time.Second, func() { a.notef("Still checking; a model has a minute to answer.\n") })
	// A running node examines itself, because its environment may not be this shell's.
	report, err := call[doctor.Report](a, http.MethodGet, "/v1/doctor", nil)
	if isStopped(err) {
		report, err = c.examineStopped(a), nil
	}
	slow.Stop()
	if err != nil {
		return err
	}
	problems := 0
	for _, finding := range report.Findings {
		if finding.Severity == doctor.Problem {
			problems++
		}
	}
	err = a.show(report, func() {
		for _, finding := range report.Findings {
			a.printf("%-8s %-8s %s\n", finding.Severity, finding.Topic, oneLine(finding.Message))
			if finding.Remedy != "" {
				a.printf("%17s -> %s\n", "", oneLine(finding.Remedy))
			}
		}
	})
	if problems > 0 {
		return fmt.Errorf("found %s; each is listed with what to do", wordlist.Count(problems, "problem"))
	}
	return err
}

func (c *doctorCmd) examineStopped(a *app) doctor.Report {
	input := doctor.Input{DataDir: a.data}
	input.Settings, input.ConfigWarnings, input.ConfigError = a.loadConfig(c.Config)
	var report doctor.Report
	input.StoreError = a.withStore(func(store *persistence.Store) error {
		input.Store = store
		report = doctor.Examine(a.ctx, input)
		return nil
	})
	if input.StoreError == nil {
		return report
	}
	input.Store = nil
	return doctor.Examine(a.ctx, input)
}
