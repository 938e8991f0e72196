package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/pippa-runtime/pippa/sim"
)

type listCmd struct{}

type listed struct {
	Name     string `json:"name"`
	About    string `json:"about"`
	Incident bool   `json:"incident"`
}

func (listCmd) Run(a *app) error {
	scenarios, err := sim.Shipped()
	if err != nil {
		return err
	}
	var items []listed
	for _, scenario := range scenarios {
		items = append(items, listed{scenario.Name(), oneLine(scenario.About()), scenario.Incident()})
	}
	return a.report(map[string][]listed{"items": items}, true, func() {
		a.printGroup("Incidents, which break with --as-it-happened:", items, true)
		a.printGroup("\nFaults:", items, false)
		a.printf("\nTry: pippa-sim run morning-brief --as-it-happened\n")
	})
}

func (a *app) printGroup(heading string, items []listed, incidents bool) {
	a.printf("%s\n", heading)
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, item := range items {
		if first, _, _ := strings.Cut(item.About, ". "); item.Incident == incidents {
			fmt.Fprintf(table, "  %s\t%s\n", item.Name, strings.TrimSuffix(first, "."))
		}
	}
	_ = table.Flush()
}

type showCmd struct{ chosen }

func (c showCmd) Run(a *app) error {
	scenario, _, err := c.load()
	if err != nil {
		return err
	}
	_, err = a.stdout.Write(scenario.File())
	return err
}
