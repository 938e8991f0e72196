package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/messages"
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
	fmt.Fprint(a.stdout, messages.Printable(fmt.Sprintf(format, args...)))
}

// notef is printf for standard error.
func (a *app) notef(format string, args ...any) {
	fmt.Fprint(a.stderr, messages.Printable(fmt.Sprintf(format, args...)))
}

// table prints aligned columns, each cell on one line. The first row is the heading.
func (a *app) table(rows ...[]any) {
	columns := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if at, ok := cell.(time.Time); ok {
				cell = a.when(at)
			}
			if text, ok := cell.(exactCell); ok {
				cells[i] = string(text)
			} else {
				cells[i] = oneLine(fmt.Sprint(cell))
			}
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	// A closed standard output has nobody left to tell.
	_ = columns.Flush()
}

func oneLine(text string) string { return strings.Join(strings.Fields(messages.Printable(text)), " ") }

// exactCell is one printable line, whose spaces a table keeps.
type exactCell string

func callCell(tool, arguments string) exactCell {
	return exactCell(terminal.CallOnOneLine(tool, arguments))
}

// callBlock indents every line, so that none can pass for Pippa's own.
func callBlock(call messages.Approval) string {
	return "  " + call.Tool + " " + strings.ReplaceAll(terminal.Call(call.Tool, call.Arguments), "\n", "\n  "+strings.Repeat(" ", len(call.Tool)+1))
}
