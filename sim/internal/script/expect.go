package script

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
)

// MasterShows is the one expectation that is not a count.
const MasterShows = "master.shows"

// Expectation is one thing that a scenario says must be so at its end.
type Expectation struct {
	Line int
	// Count is the name of a count, such as master.report_rows, that must be from Least through Most.
	Count       string
	Least, Most int
	// Shows is text that some row of Master Chief must hold.
	Shows string
}

// Range is the wanted count, in words.
func (e Expectation) Range() string {
	switch e.Most {
	case e.Least:
		return strconv.Itoa(e.Least)
	case math.MaxInt:
		return fmt.Sprintf("at least %d", e.Least)
	default:
		return fmt.Sprintf("%d to %d", e.Least, e.Most)
	}
}

// Expectations reads the expect section, given the names of the counts that a
// run keeps. A misspelt name is refused, because it would always count 0.
func (s *Scenario) Expectations(counts map[string]int) ([]Expectation, error) {
	r := newReader(s.Path)
	if s.Expect.Shape == yamlfile.Scalar || s.Expect.Shape == yamlfile.List {
		r.Fail(s.Expect.Line, "expect takes counts by name, as in model_calls: 3")
	}
	var expectations []Expectation
	var walk func(section yamlfile.Node, prefix string)
	walk = func(section yamlfile.Node, prefix string) {
		for _, entry := range section.Children {
			name := prefix + entry.Key
			_, known := counts[name]
			switch {
			case name == eventsKey:
			case name == MasterShows:
				expectations = append(expectations, r.shown(entry)...)
			case known:
				expectations = append(expectations, r.count(name, entry))
			case entry.Shape == yamlfile.Mapping && len(below(counts, name+".")) > 0:
				walk(entry, name+".")
			case len(below(counts, name+".")) > 0:
				r.Fail(entry.Line, "%s takes counts by name: %s", name, strings.Join(below(counts, name+"."), ", "))
			default:
				r.Fail(entry.Line, "%s", yamlfile.UnknownKey(entry.Key, below(counts, prefix)))
			}
		}
	}
	walk(s.Expect, "")
	return expectations, r.Err
}

// below lists the keys that may follow a prefix.
func below(counts map[string]int, prefix string) []string {
	keys := map[string]bool{}
	for name := range counts {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			key, _, _ := strings.Cut(rest, ".")
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

func (r *reader) shown(entry yamlfile.Node) []Expectation {
	texts := entry.Children
	if entry.Shape != yamlfile.List {
		texts = []yamlfile.Node{entry}
	}
	var expectations []Expectation
	for _, text := range texts {
		text.Key = entry.Key
		if r.Scalar(text) == "" {
			r.Fail(text.Line, "shows needs some text")
		}
		expectations = append(expectations, Expectation{Line: text.Line, Shows: r.Scalar(text)})
	}
	return expectations
}

func (r *reader) count(name string, entry yamlfile.Node) Expectation {
	expectation := Expectation{Line: entry.Line, Count: name, Most: math.MaxInt}
	least, most, ranged := strings.Cut(strings.ReplaceAll(entry.Text, "_", ""), "..")
	if !ranged {
		most = least
	}
	var badLeast, badMost error
	expectation.Least, badLeast = strconv.Atoi(strings.TrimSpace(least))
	most = strings.TrimSpace(most)
	if most != "" {
		expectation.Most, badMost = strconv.Atoi(most)
	}
	if badLeast != nil || badMost != nil || expectation.Least < 0 || expectation.Least > expectation.Most {
		r.Fail(expectation.Line, "%s cannot be %.40q; write a count (3), a range (1..3) or a least (1..)", name, entry.Text)
	}
	return expectation
}
