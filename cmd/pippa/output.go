package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// show prints value with --json, and otherwise calls readable.
func (a *app) show(value any, readable func()) error {
	if !a.json {
		readable()
		return nil
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printf writes to standard output, with nothing in it that a terminal would obey.
func (a *app) printf(format string, args ...any) {
	fmt.Fprint(a.stdout, printable(fmt.Sprintf(format, args...)))
}

// notef is printf for standard error.
func (a *app) notef(format string, args ...any) {
	fmt.Fprint(a.stderr, printable(fmt.Sprintf(format, args...)))
}

// table prints aligned columns, each cell on one line. The first row is the heading.
func (a *app) table(rows ...[]any) {
	columns := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if at, ok := cell.(time.Time); ok {
				cell = localTime(at)
			}
			cells[i] = oneLine(fmt.Sprint(cell))
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	// A closed standard output has nobody left to tell.
	_ = columns.Flush()
}

func localTime(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Local().Format("2006-01-02 15:04")
}

// printable drops the escape codes and direction overrides that jobs, models and workers might write.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }
