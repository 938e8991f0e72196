// Command pippa-sim runs Pippa's production actors in a deterministic simulator.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/pippa-runtime/pippa/actors/kit"
)

type commandLine struct {
	JSON bool `help:"Print JSON." name:"json"`

	List     listCmd     `cmd:"" help:"List the shipped scenarios."`
	Show     showCmd     `cmd:"" help:"Print a scenario's file, to read or to start your own from."`
	Run      runCmd      `cmd:"" help:"Run one scenario, and show what the owner would have seen."`
	Capture  captureCmd  `cmd:"" help:"Turn the output of pippa export into a scenario, which is safe to share."`
	Explore  exploreCmd  `cmd:"" help:"Run scenarios made up from seeds, with faults, and check every invariant."`
	Forecast forecastCmd `cmd:"" help:"Run your own pippa.yaml for some simulated days."`
}

// app is what every verb's Run method gets.
type app struct {
	json           bool
	stdout, stderr io.Writer
}

// errViolation sets the exit status to 1. What broke has been printed by then.
var errViolation = errors.New("an invariant broke")

// gcPercent trades memory for speed: a run allocates fast and keeps little.
const gcPercent = 400

func main() {
	debug.SetGCPercent(gcPercent)
	kit.ShrinkRegistry()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	var line commandLine
	parser := kong.Must(&line, kong.Name("pippa-sim"), kong.Writers(stdout, stderr),
		kong.Description("Pippa's own actors, rules and store, in a simulated world."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		args = []string{"help"}
	}
	if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "pippa-sim: %s; see `pippa-sim --help`\n", oneLine(err.Error()))
		return 2
	}
	switch err := command.Run(&app{line.JSON, stdout, stderr}); {
	case err == nil:
		return 0
	case errors.Is(err, errViolation):
		return 1
	default:
		fmt.Fprintln(stderr, "pippa-sim:", oneLine(err.Error()))
		return 2
	}
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// report prints the value as JSON or else in words, and fails if it holds a violation.
func (a *app) report(value any, ok bool, inWords func()) error {
	if a.json {
		out := json.NewEncoder(a.stdout)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		if err := out.Encode(value); err != nil {
			return err
		}
	} else {
		inWords()
	}
	if !ok {
		return errViolation
	}
	return nil
}

// oneLine keeps a scenario's text from moving the cursor or setting colours.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// grouped writes a count with commas between its thousands.
func grouped(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}

// counted writes a count with its noun.
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return grouped(count) + " " + noun
}
