// Package world is everything outside the simulated node, acted from a
// scenario: the model, commands, tools, queues, channels, the wake door, the
// owner, apps and workers. Nothing here runs a program or opens a connection.
package world

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/check"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
	"github.com/pippa-runtime/pippa/sim/internal/tally"
)

// World acts out one scenario.
type World struct {
	scenario *script.Scenario
	kernel   *kernel.Kernel
	node     *machine.Machine
	check    *check.Checker
	tally    *tally.Tally
	delays   *rand.Rand
	whims    *rand.Rand

	past past
	// calls counts the calls that each script has answered.
	calls map[*script.Script]int
	// faultsUntil is when each fault that lasts is over.
	faultsUntil map[script.Fault]time.Duration
	calm        bool

	secrets mask.Mask
	queues  map[string]map[string]int
	git     repositories
	serial  int
	// nextWakes is what the coming wakes are to answer, ahead of the model's script.
	nextWakes []script.WakeAnswer
	// unanswered counts the requests that the owner and apps are still trying to get through.
	unanswered int
}

// New connects a world to the machine, and puts the scenario's steps and workers on the agenda.
func New(s *script.Scenario, k *kernel.Kernel, node *machine.Machine, checker *check.Checker, counts *tally.Tally) *World {
	w := &World{
		scenario: s, kernel: k, node: node, check: checker, tally: counts,
		past: newPast(s), git: newRepositories(), delays: k.Stream("delays"), whims: k.Stream("whims"),
		calls: map[*script.Script]int{}, faultsUntil: map[script.Fault]time.Duration{}, queues: map[string]map[string]int{},
	}
	node.World = messages.World{
		Model: w.model, Tool: w.tool, Command: w.command, Queue: w.snapshot, Send: w.send, Wake: w.wakeDoor,
		Check: w.checkCommit, Land: w.land, Tidy: w.tidy,
	}
	w.furnish(&node.World)
	w.keepSecrets()
	for _, cue := range s.Cues {
		k.Outside(cue.After, func() { w.act(cue) })
	}
	for _, spec := range s.Workers {
		w.hire(spec)
	}
	return w
}

// Calm ends every fault, so that what is unfinished can settle.
func (w *World) Calm() {
	w.calm = true
	clear(w.faultsUntil)
	w.node.Disarm()
}

// Unanswered is how many requests of the owner and apps have had no answer yet.
func (w *World) Unanswered() int { return w.unanswered }

func (w *World) next() string {
	w.serial++
	return strconv.Itoa(w.serial)
}

// delay is how long an answer takes: as scripted or, to vary the order of things, a moment or so. A history keeps its own order.
func (w *World) delay(scripted messages.Duration) time.Duration {
	if scripted > 0 || w.scenario.History != nil {
		return scripted.Std()
	}
	return kernel.Pick(w.delays, 0, time.Second, kernel.Between(w.delays, 0, 2*time.Second))
}

// find returns the first script that is for one of the names, and whose `when` is in the text.
func find(scripts []script.Script, text string, names ...string) *script.Script {
	for i := range scripts {
		if slices.Contains(names, scripts[i].For) && strings.Contains(text, scripts[i].When) {
			return &scripts[i]
		}
	}
	return nil
}

// answer returns the script's next answer, which is the zero one if there is no script.
func (w *World) answer(lines *script.Script) script.Answer {
	if lines == nil {
		return script.Answer{}
	}
	cycle := 0
	for _, answer := range lines.Answers {
		cycle += max(answer.Times, 1)
	}
	place := w.calls[lines] % cycle
	w.calls[lines]++
	var answer script.Answer
	for _, answer = range lines.Answers {
		place -= max(answer.Times, 1)
		if place < 0 {
			break
		}
	}
	answer.Text, answer.Summary = numbered(answer.Text, w.calls[lines]), numbered(answer.Summary, w.calls[lines])
	if w.calm {
		answer.Fault, answer.Decides = "", script.Soundly
	}
	return answer
}

func numbered(text string, number int) string {
	return strings.ReplaceAll(text, "{n}", strconv.Itoa(number))
}

const (
	bytesPerToken = 4
	filler        = " More of the same follows here."
)

func padded(text string, tokens int) string {
	return text + strings.Repeat(filler, max(tokens*bytesPerToken-len(text), 0)/len(filler))
}
