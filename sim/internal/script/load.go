package script

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// MaxDays bounds how long a scenario lasts.
	MaxDays = 400

	day          = 24 * time.Hour
	defaultStart = "2027-03-01T00:00"
	// maxNumber bounds every count in a file, and so what padding and repeats can cost.
	maxNumber = 1_000_000
)

type reader struct {
	*yamlfile.Decoder
	// ownZone lets a config with no timezone have the machine's, as a real node does.
	ownZone bool
}

func newReader(path string) *reader { return &reader{Decoder: &yamlfile.Decoder{File: path}} }

// Parse reads and checks a scenario. Its errors name the path and the line.
func Parse(path string, saved []byte) (*Scenario, error) {
	source, err := yamlfile.Parse(path, saved)
	if err != nil {
		return nil, err
	}
	return FromNode(path, source)
}

// FromNode is [Parse] for YAML that has been read.
func FromNode(path string, source yamlfile.Node) (*Scenario, error) {
	r := newReader(path)
	s := &Scenario{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Source: source, Path: path}
	yamlfile.Structs{Words: vocabulary, MaxInt: maxNumber}.Into(r.Decoder, &s.File)(source)
	if s.Lasts == 0 || s.Lasts.Std() > MaxDays*day {
		r.Fail(source.Entry("lasts").Line, "a scenario needs `lasts`, such as `lasts: 1d`, of at most %dd", MaxDays)
	}
	s.Settings, s.Warnings = r.settings(s.Config)
	if r.Err != nil {
		return nil, r.Err
	}
	var err error
	s.Begins, err = schedule.ParseTime(cmp.Or(s.Start.text, defaultStart), s.Settings.Zone)
	if err != nil {
		r.Fail(s.Start.Line, "start: %v", err)
	}
	for i := range s.Steps {
		r.checkStep(&s.Steps[i])
		r.layOut(s, &s.Steps[i])
	}
	slices.SortStableFunc(s.Cues, func(a, b Cue) int { return cmp.Compare(a.After, b.After) })
	r.applyEdits(s)
	r.checkScripts(s)
	if r.Err != nil {
		return nil, r.Err
	}
	return s, nil
}

// ForConfig returns a scenario in which an owner's own config runs by itself.
func ForConfig(path string, file yamlfile.Node, start time.Time, lasts time.Duration) (*Scenario, error) {
	r := newReader(path)
	r.ownZone = true
	s := &Scenario{File: File{Config: file, Lasts: messages.Duration(lasts)}, Name: "forecast", Path: path}
	s.Settings, s.Warnings = r.settings(file)
	if r.Err != nil {
		return nil, r.Err
	}
	s.Begins = start.In(s.Settings.Zone)
	return s, nil
}

// Daily adds a step at a time of day, such as 09:00.
func (s *Scenario) Daily(at string, action Action) {
	newReader(s.Path).layOut(s, &Step{At: Moment{text: at}, Every: messages.Duration(day), Action: action})
}

func (r *reader) checkStep(step *Step) {
	var known []string
	actions := 0
	for field, value := range reflect.ValueOf(step.Action).Fields() {
		known = append(known, yamlfile.KeyOf(field.Name))
		if !value.IsZero() {
			actions++
		}
	}
	switch {
	case actions != 1:
		r.Fail(step.Line, "a step does exactly one of %s", strings.Join(known, ", "))
	case step.Times > 0 && step.Every == 0:
		r.Fail(step.Line, "times needs every, which is how far apart the repeats are")
	case step.Say == "" && (step.In != "" || step.Via != "" || step.Tokens > 0 || step.Attach != nil):
		r.Fail(step.Line, "in, via, tokens and attach go with say")
	case step.Twice && step.Say == "" && step.Ask == nil && step.Report == nil && step.AddItem == nil && step.Answer == nil && step.Hook == nil &&
		step.IdempotencyKey == "":
		r.Fail(step.Line, "twice goes with say, ask, report, add_item, answer, hook or an idempotency_key")
	case step.IdempotencyKey != "" && step.AddJob.Shape == yamlfile.Null:
		r.Fail(step.Line, "idempotency_key goes with add_job")
	case step.Request != nil && step.Request.named() != 1:
		r.Fail(step.Line, "name exactly one request, as in request: {snooze: {id: need-1, until: monday}}")
	case step.Ask != nil && step.Ask.App == "", step.Report != nil && step.Report.App == "":
		r.Fail(step.Line, "say which app sends this, as in app: tidings")
	case step.Ping != nil && step.Ping.Exit != 0 && (step.Ping.Exit < 0 || step.Ping.Exit > 255 || step.Ping.Signal != ""):
		r.Fail(step.Line, "a ping takes either a signal or an exit from 0 to 255")
	case step.Hook != nil && step.Hook.Job == "", step.Ping != nil && step.Ping.Job == "":
		r.Fail(step.Line, "say which job this is for, as in job: backup")
	default:
		r.checkCoopMoves(step.Coop)
		r.checkFault(step)
	}
}

func (r *reader) checkFault(step *Step) {
	var targets []string
	switch {
	case step.Fault == Panic || step.Fault == PoisonedHandover:
		targets = Actors
	case slices.Contains(commitFaults, step.Fault):
		targets = persistence.TableNames()
	}
	switch {
	case targets == nil && (step.On != "" || step.Skip > 0):
		r.Fail(step.Line, "on and skip go with a panic, or a fault at a commit")
	case step.On != "" && !slices.Contains(targets, step.On):
		r.Fail(step.Line, "on cannot be %.40q; use one of %s", step.On, strings.Join(targets, ", "))
	case step.For > 0 && (step.Fault == "" || step.Fault == Panic || step.Fault == PoisonedHandover):
		r.Fail(step.Line, "for goes with a fault that lasts, such as a crash or an outage")
	case step.For == 0 && targets == nil && step.Fault != "" && step.Fault != Crash && step.Fault != Stop:
		r.Fail(step.Line, "%s needs for, as in for: 10m", step.Fault)
	case step.For.Std() > MaxDays*day:
		r.Fail(step.Line, "for is at most %dd", MaxDays)
	}
}

// Actors are those that a panic can be aimed at, each with its children.
var Actors = words(messages.Conversations, messages.Scheduler, messages.Ledger, messages.ChiefRunner, messages.Courier)

func (r *reader) layOut(s *Scenario, step *Step) {
	after := r.since(s.Begins, step.At)
	if after < 0 || after > s.Lasts.Std() {
		r.Fail(step.At.Line, "this step falls outside the scenario, which starts at %s and lasts %s",
			s.Begins.Format("2006-01-02T15:04"), s.Lasts)
	}
	for number := 1; r.Err == nil && after <= s.Lasts.Std(); number++ {
		if len(s.Cues) == maxNumber {
			r.Fail(step.Line, "the steps and their repeats come to more than the limit of %d", maxNumber)
		}
		s.Cues = append(s.Cues, Cue{Step: step, After: after, Number: number})
		after += step.Every.Std()
		if step.Every == 0 || number == step.Times {
			return
		}
	}
}

func (r *reader) since(start time.Time, moment Moment) time.Duration {
	if after, err := messages.ParseDuration(cmp.Or(moment.text, "0s")); err == nil {
		return after.Std()
	}
	zone := start.Location()
	for _, layout := range []string{"15:04", "15:04:05"} {
		if clock, err := time.Parse(layout, moment.text); err == nil {
			at := time.Date(start.Year(), start.Month(), start.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, zone)
			if at.Before(start) {
				at = at.AddDate(0, 0, 1)
			}
			return at.Sub(start)
		}
	}
	at, err := schedule.ParseTime(moment.text, zone)
	if err != nil {
		r.Fail(moment.Line, "at cannot be %.40q; write a time since the start (90m), a time of day (08:30), "+
			"or a date and time (2027-03-01T08:30)", moment.text)
	}
	return at.Sub(start)
}

func (r *reader) checkScripts(s *Scenario) {
	faults := [][]Fault{append([]Fault{Crash}, ModelFaults...), {Crash}, {Crash}, append([]Fault{Crash}, ChannelFaults...)}
	for kind, scripts := range [][]Script{s.Model, s.Commands, s.Tools, s.Channels} {
		for _, script := range scripts {
			if len(script.Answers) == 0 {
				r.Fail(script.Line, "this needs answers, as in answers: [{text: Done.}]")
			}
			for _, answer := range script.Answers {
				r.checkAnswer(s, answer, faults[kind])
			}
		}
	}
	for _, worker := range s.Workers {
		if worker.Name == "" || worker.Polls > 0 && worker.Polls.Std() < time.Second {
			r.Fail(worker.Line, "a worker needs a name, and polls at most once a second")
		}
	}
	for _, step := range s.Steps {
		r.checkQueue(s, step.Line, step.Draft)
	}
}

func (r *reader) checkAnswer(s *Scenario, answer Answer, faults []Fault) {
	if answer.Fault != "" && !slices.Contains(faults, answer.Fault) {
		r.Fail(answer.Line, "fault cannot be %s here; use one of %s", answer.Fault, strings.Join(words(faults...), ", "))
	}
	if answer.Receipt == "" && answer.Summary+answer.Key != "" {
		r.Fail(answer.Line, "summary and key go with a receipt, as in receipt: question")
	}
	r.checkQueue(s, answer.Line, answer.Drafts)
	r.checkQueue(s, answer.Line, answer.Revises)
}

func (r *reader) checkQueue(s *Scenario, line int, name string) {
	if _, known := s.Settings.Queues[name]; name != "" && !known {
		r.Fail(line, "the config has no queue named %.40q", name)
	}
}
