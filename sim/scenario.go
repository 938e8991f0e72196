// Package sim runs Pippa's production actors, rules and store in a simulated
// world, on one thread and in virtual time. A scenario and a seed decide all
// that happens, so any run can be repeated exactly.
package sim

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/tally"
)

//go:embed scenarios/*.yaml
var shipped embed.FS

const defaultSeed = 1

// Scenario is a config, what people and services do around it, and what must come of that.
type Scenario struct {
	script       *script.Scenario
	expectations []script.Expectation
	events       []script.Event
	saved        []byte
}

// Parse reads a scenario file's contents. An error names the path and the line.
func Parse(path string, saved []byte) (*Scenario, error) {
	scenario, err := checked(script.Parse(path, saved))
	if err == nil {
		scenario.saved = saved
	}
	return scenario, err
}

func checked(parsed *script.Scenario, err error) (*Scenario, error) {
	if err != nil {
		return nil, err
	}
	expectations, err := parsed.Expectations(tally.Names(parsed))
	if err != nil {
		return nil, err
	}
	events, err := parsed.Events()
	if err != nil {
		return nil, err
	}
	return &Scenario{script: parsed, expectations: expectations, events: events}, nil
}

// Load returns the shipped scenario with this name or, if there is none, reads the file with this path.
func Load(nameOrPath string) (*Scenario, error) {
	path := "scenarios/" + nameOrPath + ".yaml"
	if saved, err := shipped.ReadFile(path); err == nil {
		return Parse(path, saved)
	}
	saved, err := readFile(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a shipped scenario nor a file; `pippa-sim list` shows the shipped ones", nameOrPath)
	}
	if err != nil {
		return nil, err
	}
	return Parse(nameOrPath, saved)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textfile.Read(file)
}

// Shipped returns the scenarios that are built in, by name.
func Shipped() ([]*Scenario, error) {
	files, err := shipped.ReadDir("scenarios")
	if err != nil {
		return nil, err
	}
	scenarios := make([]*Scenario, len(files))
	for i, file := range files {
		scenarios[i], err = Load(strings.TrimSuffix(file.Name(), ".yaml"))
		if err != nil {
			return nil, err
		}
	}
	return scenarios, nil
}

// Name is the file's name without its extension.
func (s *Scenario) Name() string { return s.script.Name }

// About says what the scenario shows.
func (s *Scenario) About() string { return s.script.About }

// Incident reports whether the scenario can be run as it happened.
func (s *Scenario) Incident() bool { return s.script.Incident != "" }

// File is the scenario as it was written.
func (s *Scenario) File() []byte { return s.saved }

// Zone is the owner's time zone.
func (s *Scenario) Zone() *time.Location { return s.script.Settings.Zone }

// Seed is the one that the file asks for, or 1.
func (s *Scenario) Seed() uint64 {
	if s.script.Seed != nil {
		return *s.script.Seed
	}
	return defaultSeed
}
