package script

import (
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// History is what the workers of a real node did. It answers for them by the
// time of day, so that it still applies when a job's schedule is changed.
type History struct {
	// LeadIn is how long the scenario runs before the time that was asked for, to open what was open then.
	LeadIn messages.Duration
	// NotReplayed says, in words, what really happened and is left out.
	NotReplayed []string
	Usage       []Usage
	Runs        []PastRun
	Decisions   []PastDecision
}

// PastRun is a run, or a row of runs that came out the same.
type PastRun struct {
	Job messages.JobID
	// At is its slot, or when it was asked for. Until is that of the last of Times runs.
	At, Until Instant
	Times     int
	// Waits is how long after At it started.
	Waits, Takes messages.Duration

	// Passed marks slots that a node which was stopping or starting did not get to.
	Passed bool
	// Changed means that its watch saw a change, and Idle that its watch or precheck left nothing to do.
	Changed, Idle bool
	// Cut is a run whose own outcome nobody saw, such as one that was under way at a crash. Hangs is one that timed out.
	Cut, Hangs bool
	// Exit is the status that its command ended with or, if In says so, its watch or precheck.
	Exit  int
	In    Stage
	Fault Fault

	Text    string
	Receipt messages.Status
	Summary string
	Key     string
	// Drafts is how many its queue gained.
	Drafts int
}

// Stage is a command that a run starts ahead of its action.
type Stage string

// The stages.
const (
	InWatch    Stage = "watch"
	InPrecheck Stage = "precheck"
)

// Acted reports whether the run shows what its job's action does.
func (r PastRun) Acted() bool { return !r.Idle && !r.Cut && r.In == "" }

// Usage is how much the turns of a job, or of another kind of conversation, asked of the model.
type Usage struct {
	// For is a [UsageKey].
	For string
	// Calls leaves out second asks that brought no receipt.
	Turns, Calls int
	// Input, Output and Cached are the tokens of an average call.
	Input, Output, Cached int
}

// UsageKey is a job's source, or else the kind of the conversation.
func UsageKey(conversation messages.ConversationID) string {
	if job, ofJob := conversation.Job(); ofJob {
		return string(job.Source())
	}
	return string(conversation.Kind())
}

// PastDecision is what the Coop chief decided about an item.
type PastDecision struct {
	At      Instant
	Item    messages.ItemID
	Cause   messages.Cause
	Action  messages.Action
	Seconds *int
}

// NeedMove is the owner closing, or snoozing, one item of "Needs you".
type NeedMove struct {
	Source messages.Source
	// About is the item's fold key. Without it, the item is the source's oldest that is not [NamedByKey].
	About  string
	Status messages.Status
	Snooze messages.Duration
}

// NamedByKey reports whether the item's key tells it from its source's others, in a way that the node's own words play no part in.
func NamedByKey(item messages.Attention) bool {
	_, ofApp := item.Source.Sender()
	return (ofApp || item.Source == item.Job.Source()) && !item.Standalone && len(item.Overflow) == 0
}

// Work is a worker taking an item, if it does not hold it yet, and then perhaps reporting on it.
type Work struct {
	Worker  messages.Sender
	Item    messages.ItemID
	Reports messages.WorkReportKind
	Text    string
}

// OwnerDecision is the owner's own action on an item.
type OwnerDecision struct {
	Item   messages.ItemID
	Action messages.Action
}

// Lines is the section of expect that counts Master Chief's lines by their source.
const Lines = "lines"

// LinesKey is a source's key in that section. Keys are read in lower case.
func LinesKey(source messages.Source) string { return strings.ToLower(string(source)) }

const instantLayout = "2006-01-02T15:04:05.999Z07:00"

// Instant is a date and time with its offset.
type Instant struct{ time.Time }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (i *Instant) UnmarshalText(text []byte) (err error) {
	i.Time, err = time.Parse(instantLayout, string(text))
	if err != nil {
		return fmt.Errorf("%.40q is not a time with its offset; write one like 2027-03-01T08:30:00Z", text)
	}
	return nil
}

// MarshalText writes the time to the millisecond.
func (i Instant) MarshalText() ([]byte, error) { return []byte(i.Format(instantLayout)), nil }

// MomentOf is the moment of a step at this time, to the millisecond.
func MomentOf(at time.Time) Moment { return Moment{text: at.Format(instantLayout)} }

// MarshalText returns the moment as it was written.
func (m Moment) MarshalText() ([]byte, error) { return []byte(m.text), nil }
