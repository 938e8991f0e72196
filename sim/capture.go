package sim

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/capture"
	"github.com/pippa-runtime/pippa/sim/internal/check"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// Selection says what to take from an export.
type Selection struct {
	// From and To are times in the owner's zone, such as 2027-03-01, 22:00 or 8h ago. Either may be empty.
	From, To string
	// Jobs, if there are any, leaves out all but these and the jobs that they run after.
	Jobs     []messages.JobID
	KeepText bool
	// ConfigPath, if it is set, is the node's pippa.yaml. Its limits are not in an export.
	ConfigPath string
}

// Capture turns the output of `pippa export` into a scenario. The name is for errors.
func Capture(name string, export io.Reader, wanted Selection) (*Scenario, error) {
	options := capture.Options{From: wanted.From, To: wanted.To, Jobs: wanted.Jobs, KeepText: wanted.KeepText}
	if wanted.ConfigPath != "" {
		config, err := readConfig(wanted.ConfigPath)
		if err != nil {
			return nil, err
		}
		options.Config = config.Config
	}
	saved, err := capture.Scenario(name, export, options)
	if err != nil {
		return nil, err
	}
	scenario, err := Parse("the capture", saved)
	if err != nil {
		return nil, fmt.Errorf("%w; take less, with --from, --to or --job", err)
	}
	return scenario, nil
}

// Span is when the scenario begins, after its [Scenario.LeadIn], and ends, in the owner's zone.
func (s *Scenario) Span() (from, to time.Time) {
	begins := s.script.Begins.In(s.Zone())
	return begins.Add(s.LeadIn()), begins.Add(s.script.Lasts.Std())
}

// LeadIn is how long a capture runs before the time that was asked for, to open what was open then.
func (s *Scenario) LeadIn() time.Duration {
	if s.script.History == nil {
		return 0
	}
	return s.script.History.LeadIn.Std()
}

// readConfig returns a pippa.yaml that is sound, as a scenario of its own.
func readConfig(path string) (*script.Scenario, error) {
	saved, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	file, err := yamlfile.Parse(path, saved)
	if err != nil {
		return nil, err
	}
	return script.ForConfig(path, file, time.Time{}, 0)
}

// Fidelity is how a replay compares with what really happened.
type Fidelity struct {
	// Same counts the sources that had the same number of lines, and Different lists the others.
	Same      int           `json:"same"`
	Different []SourceLines `json:"different"`
	// NotReplayed says what the scenario is known to leave out.
	NotReplayed []string `json:"not_replayed"`
}

// SourceLines is the lines that one source put in Master Chief.
type SourceLines struct {
	Source   string `json:"source"`
	Real     int    `json:"real"`
	Replayed int    `json:"replayed"`
}

// asReplay adds to a result what only a captured scenario has.
func (s *Scenario) asReplay(result Result) Result {
	if s.script.History == nil {
		return result
	}
	// The node reckons a call by its text, and a replay charges what the real text cost. So one can overshoot a budget.
	result.Violations = slices.DeleteFunc(result.Violations, func(found Violation) bool { return found.Invariant == check.BudgetHolds })
	result.OK, result.Fidelity = len(result.Violations) == 0, s.fidelity(result.Counts)
	return result
}

func (s *Scenario) fidelity(counts map[string]int) *Fidelity {
	const prefix = script.Lines + "."
	sources := map[string]SourceLines{}
	for name, count := range counts {
		if source, ofLines := strings.CutPrefix(name, prefix); ofLines {
			sources[name] = SourceLines{Source: source, Replayed: count}
		}
	}
	listed, total := 0, 0
	for _, want := range s.expectations {
		if lines, ofLines := sources[want.Count]; ofLines {
			lines.Real, listed = want.Least, listed+want.Least
			sources[want.Count] = lines
		} else if want.Count == "master.report_rows" {
			total = want.Least
		}
	}
	fidelity := &Fidelity{Different: []SourceLines{}, NotReplayed: append([]string{}, s.script.History.NotReplayed...)}
	// A file has room for only so many sources. The rest are known by their sum.
	others := SourceLines{Source: "all others", Real: total - listed}
	compare := func(lines SourceLines) {
		if lines.Real != lines.Replayed {
			fidelity.Different = append(fidelity.Different, lines)
		} else if lines.Real > 0 {
			fidelity.Same++
		}
	}
	for _, lines := range slices.SortedFunc(maps.Values(sources), func(a, b SourceLines) int { return cmp.Compare(a.Source, b.Source) }) {
		if lines.Real == 0 && others.Real > 0 {
			others.Replayed += lines.Replayed
		} else {
			compare(lines)
		}
	}
	if others.Real > 0 {
		compare(others)
	}
	return fidelity
}
