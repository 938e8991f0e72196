// Package released lists the names that a release has given to users, so that
// tests can fail when one is lost. A list only ever gains lines.
package released

import (
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

//go:embed lists
var lists embed.FS

// List names a file under lists/.
type List string

// The lists.
const (
	Routes      List = "routes"
	Commands    List = "commands"
	SimCommands List = "sim-commands"
	ConfigKeys  List = "config-keys"
	Metrics     List = "metrics"
)

// Names returns the list's lines.
func (l List) Names(tb testing.TB) []string {
	tb.Helper()
	text, err := lists.ReadFile("lists/" + string(l) + ".txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// MustRemain fails the test for each released name that is not among today's.
func (l List) MustRemain(tb testing.TB, today []string) {
	tb.Helper()
	for _, name := range l.Names(tb) {
		if !slices.Contains(today, name) {
			tb.Errorf("%q was released, and is gone", name)
		}
	}
}

// CommandLines spells out each verb, flag, variable and argument of a program's grammar.
func CommandLines(command *kong.Node) (lines []string) {
	path := command.Name
	for parent := command.Parent; parent != nil; parent = parent.Parent {
		path = parent.Name + " " + path
	}
	lines = append(lines, path)
	for _, flag := range command.Flags {
		for _, name := range append([]string{flag.Name}, flag.Aliases...) {
			lines = append(lines, path+" --"+name)
		}
		if flag.Short != 0 {
			lines = append(lines, path+" -"+string(flag.Short))
		}
		for _, variable := range flag.Envs {
			lines = append(lines, path+" $"+variable)
		}
	}
	for count := range command.Positional {
		lines = append(lines, path+strings.Repeat(" ARG", count+1))
	}
	for _, child := range command.Children {
		lines = append(lines, CommandLines(child)...)
	}
	return lines
}
