// Package story keeps what a run's trace shows of each job, worker and fault,
// and of what reached the owner, and draws that as a page.
package story

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// Totals are what something cost the owner, in attention and in money.
type Totals struct {
	Runs       int `json:"runs"`
	Lines      int `json:"lines"`
	Messages   int `json:"messages"`
	ModelCalls int `json:"model_calls"`
	Tokens     int `json:"tokens"`
	// Cost is in the currency of the models' prices. A model with no price adds nothing.
	Cost float64 `json:"cost"`
}

func (l Totals) plus(more Totals) Totals {
	return Totals{l.Runs + more.Runs, l.Lines + more.Lines, l.Messages + more.Messages, l.ModelCalls + more.ModelCalls, l.Tokens + more.Tokens, l.Cost + more.Cost}
}

// group is a heading over lanes, in the order of the page.
type group int

const (
	reached group = iota
	jobs
	apps
	coop
	faults
)

// tone is how a mark is drawn. Where marks share a place, the highest shows.
type tone int

const (
	idle tone = iota + 1
	quiet
	talk
	fault
	asks
	failed
)

type laneID struct {
	group group
	name  string
}

type mark struct {
	from, to time.Duration
	tone     tone
	what     string
}

// Story is one run's.
type Story struct {
	// Total is the sum of Sources, whose keys are sources, or else kinds of conversation.
	Total   Totals
	Sources map[string]Totals

	scenario *script.Scenario
	lanes    map[laneID][]mark
	master   []messages.Row
	// now is the time since the start, and lastRow that of Master Chief's last row.
	now, lastRow time.Duration

	// began holds the start of each run, hold, wake or stop that is under way, and counted the records that have had their mark.
	began   map[string]time.Duration
	counted map[string]bool
	sources map[messages.AttentionID]messages.Source
	usage   map[string]Totals
}

// New returns a story that has only the scenario's lasting faults.
func New(scenario *script.Scenario) *Story {
	s := &Story{
		Sources: map[string]Totals{}, scenario: scenario, lanes: map[laneID][]mark{}, began: map[string]time.Duration{},
		counted: map[string]bool{}, sources: map[messages.AttentionID]messages.Source{}, usage: map[string]Totals{},
	}
	for _, job := range scenario.Settings.Jobs {
		s.lanes[laneID{jobs, string(job.ID)}] = nil
	}
	for _, worker := range scenario.Workers {
		s.lanes[laneID{coop, string(worker.Name)}] = nil
	}
	for _, cue := range scenario.Cues {
		if cue.Fault != "" && cue.For > 0 && cue.Fault != script.ClockBack && cue.Fault != script.ClockForward {
			lane := laneID{faults, string(cue.Fault)}
			s.lanes[lane] = append(s.lanes[lane], mark{cue.After, cue.After + cue.For.Std(), fault, "for " + cue.For.String()})
			s.counted[strike(cue.Fault, cue.After)] = true
		}
	}
	return s
}

func strike(fault script.Fault, at time.Duration) string {
	return fmt.Sprint(fault, " ", at.Round(time.Millisecond))
}

// Watch takes each entry of the trace.
func (s *Story) Watch(entry kernel.Entry) {
	s.now = time.Duration(entry.Elapsed * float64(time.Second))
	switch detail := entry.Detail.(type) {
	case []machine.Write:
		// A line's row and its item are in one commit, in either order.
		for _, write := range detail {
			if need, isNeed := write.Record.(messages.Attention); isNeed {
				s.sources[need.ID] = need.Source
			}
		}
		for _, write := range detail {
			if !write.Deleted {
				s.record(write.Record)
			}
		}
	case script.Fault:
		if !s.counted[strike(detail, s.now)] {
			s.draw(laneID{faults, string(detail)}, "", fault, "struck")
		}
	}
}

// follow notes the start of something that lasts, and reports true once, when it has ended.
func (s *Story) follow(id string, started, ended bool) bool {
	if _, known := s.began[id]; started && !known && !s.counted[id] {
		s.began[id] = s.now
	}
	if !ended || s.counted[id] {
		return false
	}
	s.counted[id] = true
	return true
}

// draw marks a lane from the start of what has this id, if anything does, until now.
func (s *Story) draw(lane laneID, id string, tone tone, what string) {
	from, lasted := s.began[id]
	if !lasted {
		from = s.now
	}
	delete(s.began, id)
	s.lanes[lane] = append(s.lanes[lane], mark{from, s.now, tone, what})
}

// leadingIn reports whether a replay has yet to reach the time that was asked for. What comes before is drawn, and not counted.
func (s *Story) leadingIn() bool {
	return s.scenario.History != nil && s.now < s.scenario.History.LeadIn.Std()
}

func (s *Story) keep(row messages.Row) {
	if !s.leadingIn() {
		s.master, s.lastRow = append(s.master, row), s.now
	}
}

func (s *Story) count(source string, more Totals) {
	if s.leadingIn() {
		return
	}
	s.Sources[source], s.Total = s.Sources[source].plus(more), s.Total.plus(more)
}

func toneOf(status messages.Status) tone {
	switch {
	case status.Failure():
		return failed
	case status.Actionable():
		return asks
	default:
		return quiet
	}
}

func (s *Story) record(record any) {
	switch record := record.(type) {
	case messages.Run:
		s.run(record)
	case messages.Row:
		s.row(record)
	case messages.Delivery:
		if notice := record.Notice; s.follow(string(record.ID), false, true) {
			source := s.sources[notice.Attention]
			if notice.Job != "" {
				source = notice.Job.Source()
			}
			s.count(cmp.Or(string(source), string(messages.KindMaster)), Totals{Messages: 1})
			s.draw(laneID{reached, "messages: " + string(notice.Channel)}, "", max(toneOf(notice.Status), talk), cmp.Or(notice.Name, string(notice.Kind)))
		}
	case messages.Usage:
		id := fmt.Sprint(record.Day, record.Conversation, record.Model, record.Name, record.Background)
		was, now := s.usage[id], Totals{ModelCalls: record.Calls, Tokens: record.Total(), Cost: record.Price.Of(record.Tokens)}
		s.usage[id] = now
		s.count(script.UsageKey(record.Conversation), Totals{ModelCalls: now.ModelCalls - was.ModelCalls, Tokens: now.Tokens - was.Tokens, Cost: now.Cost - was.Cost})
	default:
		s.recordCoop(record)
	}
}

func (s *Story) run(run messages.Run) {
	lane := laneID{jobs, string(run.Job)}
	switch {
	case !s.follow(string(run.ID), run.State == messages.RunRunning, !run.State.Live()):
	case run.State == messages.RunSkipped || run.State == messages.RunMissed:
		s.draw(lane, "", idle, run.Summary)
	default:
		s.count(string(run.Job.Source()), Totals{Runs: 1})
		s.draw(lane, string(run.ID), toneOf(run.Status), strings.TrimSuffix(string(run.Status)+": "+run.Summary, ": "))
	}
}

func (s *Story) row(row messages.Row) {
	switch {
	case row.Expired:
	case row.Conversation.Kind() == messages.KindReportLog:
		app, _, _ := strings.Cut(string(row.Conversation), ":")
		s.draw(laneID{apps, app}, "", toneOf(row.Status), row.Text)
	case row.Conversation != messages.Master:
	case row.Kind == messages.RowReport:
		s.keep(row)
		s.count(string(s.sources[row.Attention]), Totals{Lines: 1})
		s.draw(laneID{reached, "Master Chief: lines"}, "", toneOf(row.Status), row.Plain)
	case row.Kind == messages.RowUser || row.Kind == messages.RowAssistant:
		s.keep(row)
		s.draw(laneID{reached, "Master Chief: talk"}, "", talk, row.Text)
	}
}

func (s *Story) recordCoop(record any) {
	switch record := record.(type) {
	case messages.Binding:
		lane, id := laneID{coop, string(record.Worker)}, string(record.ID)
		if _, known := s.began[id]; !known && !s.counted[id] {
			// A hold that never ends is drawn to the end of the page.
			s.lanes[lane] = append(s.lanes[lane], mark{s.now, unending, quiet, "holds " + string(record.Item)})
		}
		if s.follow(id, true, record.Ended) {
			for i, held := range s.lanes[lane] {
				if held.to == unending && held.what == "holds "+string(record.Item) {
					s.lanes[lane][i].to = s.now
				}
			}
		}
	case messages.WorkReport:
		tones := map[messages.WorkReportKind]tone{messages.WorkProgress: quiet, messages.WorkFinal: talk, messages.WorkBlocked: failed}
		s.draw(laneID{coop, string(record.Worker)}, "", tones[record.Kind], fmt.Sprintf("%s on %s: %s", record.Kind, record.Item, record.Text))
	case messages.Review:
		lane, id := laneID{coop, "wakes"}, "wake "+string(record.ID)
		switch {
		case !s.follow(id, true, !record.State.Live()):
		case record.State == messages.ReviewFailed:
			s.draw(lane, id, failed, "failed: "+record.Error)
		case record.Changed:
			s.draw(lane, id, talk, "moved work, or told you")
		default:
			s.draw(lane, id, quiet, "changed nothing")
		}
	}
}
