package messages

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// MaxAttentionText is how many code points of a report's exact words an item keeps. A longer text ends in an ellipsis.
const MaxAttentionText = 2000

// AttentionState is whether an item still needs the owner.
type AttentionState string

// The states of an attention item.
const (
	AttentionOpen AttentionState = "open"
	// AttentionSnoozed is hidden from "Needs you". Repeats still fold into it.
	AttentionSnoozed      AttentionState = "snoozed"
	AttentionAcknowledged AttentionState = "acknowledged"
	AttentionCleared      AttentionState = "cleared"
)

// Live reports whether the item has not ended: it is open or snoozed.
func (s AttentionState) Live() bool { return s == AttentionOpen || s == AttentionSnoozed }

// Closure is how an item ended.
type Closure string

// The ways an item ends.
const (
	ClosedAcknowledged Closure = "acknowledged"
	ClosedAnswered     Closure = "answered"
	// ClosedRecovered is a later good run or report.
	ClosedRecovered Closure = "recovered"
	// ClosedMended is something of the node's own, such as a model, a channel or the config, that works again.
	ClosedMended     Closure = "mended"
	ClosedWorkEnded  Closure = "work_ended"
	ClosedJobRemoved Closure = "job_removed"
	// ClosedExpired is a cause that passes with time, such as a day's spent budget.
	ClosedExpired Closure = "expired"
)

// Attention is an item of the "Needs you" list. Its name and summary are cleaned.
type Attention struct {
	ID         AttentionID    `json:"id"`
	State      AttentionState `json:"state"`
	Source     Source         `json:"source"`
	Name       string         `json:"name"`
	Status     Status         `json:"status"`
	Summary    string         `json:"summary"`
	Text       string         `json:"text,omitempty" doc:"The exact words, to be shown as plain text"`
	Count      int            `json:"count"`
	Key        string         `json:"key,omitempty"`
	Standalone bool           `json:"standalone,omitempty"`
	Reminder   bool           `json:"reminder,omitempty" doc:"It is a reminder, though its status is question"`
	Causes     []FoldedCause  `json:"causes,omitempty" doc:"Each different thing that has folded into the item"`
	// Overflow lists what an overflow item holds; it is empty for any other.
	Overflow  []OverflowEntry `json:"overflow,omitempty"`
	LastEntry int             `json:"last_entry,omitempty" doc:"The highest number that an overflow entry has had"`
	Link      string          `json:"link"`
	Job       JobID           `json:"job_id,omitempty"`
	Run       RunID           `json:"run_id,omitempty"`
	Seq       Seq             `json:"seq,omitempty" doc:"The item's row in Master Chief, if it has one"`
	Channel   Channel         `json:"channel,omitempty" doc:"The channel that its message went to"`

	Shared   bool `json:"shared,omitempty" doc:"It stands for every job that failed for one reason; causes lists them"`
	HeldBack bool `json:"held_back,omitempty" doc:"It opened in a storm, with no row and no message"`
	Flapping bool `json:"flapping,omitempty" doc:"Its source keeps failing and recovering, so one good run does not clear it"`

	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
	ReturnedAt   time.Time `json:"returned_at,omitzero" doc:"When it last came back from a snooze, or was reopened"`
	GoneAt       time.Time `json:"gone_at,omitzero" doc:"When its cause will have gone or, if it was acknowledged, when it went"`
	Closure      Closure   `json:"closure,omitempty" doc:"How it ended; updated_at is when"`
	CreatedAt    time.Time `json:"created_at"`
	UpdatedAt    time.Time `json:"updated_at"`
}

// FoldedCause is one of the different things that an item stands for.
type FoldedCause struct {
	Summary string `json:"summary"`
	Text    string `json:"text,omitempty" doc:"The exact words, where they differ from the summary"`
	Count   int    `json:"count"`
	// Job and Name are set in a shared item.
	Job  JobID  `json:"job_id,omitempty"`
	Name string `json:"name,omitempty"`
}

// OverflowEntry is one distinct outcome within an overflow item.
type OverflowEntry struct {
	Number  int    `json:"number,omitempty" doc:"Names the entry within its item, and is never used again"`
	Status  Status `json:"status"`
	Summary string `json:"summary"`
	Text    string `json:"text,omitempty" doc:"The exact words, where they differ from the summary"`
	Key     string `json:"key"`
	Count   int    `json:"count"`
	Run     RunID  `json:"run_id,omitempty"`
}

// Words is the exact text, or the summary of an item that was stored without one.
func (a Attention) Words() string { return cmp.Or(a.Text, a.Summary) }

// Words is the exact text.
func (c FoldedCause) Words() string { return cmp.Or(c.Text, c.Summary) }

// Words is the exact text.
func (e OverflowEntry) Words() string { return cmp.Or(e.Text, e.Summary) }

// Failure reports whether the status is failed or blocked, which a later good run clears.
func (s Status) Failure() bool { return s == Failed || s == Blocked }

// Recovers reports whether the status is that of a good run, which clears its source's failures.
func (s Status) Recovers() bool { return s == Success || s == Noop || s == Empty }

// HoldsFailure reports whether a good run of its source would change the item.
func (a Attention) HoldsFailure() bool {
	return !a.Standalone && a.Status.Failure() ||
		slices.ContainsFunc(a.Overflow, func(entry OverflowEntry) bool { return entry.Status.Failure() })
}

// Mentioned reports whether the daily mention covers the item: a job's, or one of the node's own that has no row.
func (a Attention) Mentioned() bool {
	return a.Job != "" || a.Seq == 0 && strings.HasPrefix(string(a.Source), "engine:")
}

// DueAt is the time that the item waits for, if any: the end of its cause or of its snooze, whichever is first.
func (a Attention) DueAt() time.Time {
	if a.State == AttentionSnoozed && (a.GoneAt.IsZero() || a.SnoozedUntil.Before(a.GoneAt)) {
		return a.SnoozedUntil
	}
	return a.GoneAt
}

// Key is the fold key of a failure that the engine typed.
func (k FailureKind) Key() string { return "engine:" + string(k) }

// Filled returns the item with what format 1 did not store: its text, how it ended, and its entries' numbers.
func (a Attention) Filled() Attention {
	a.Text = a.Words()
	if a.Closure == "" && a.State == AttentionAcknowledged {
		a.Closure = ClosedAcknowledged
	} else if a.Closure == "" && a.State == AttentionCleared {
		a.Closure = ClosedRecovered
	}
	if a.LastEntry == 0 && len(a.Overflow) > 0 {
		a.Overflow, a.LastEntry = slices.Clone(a.Overflow), len(a.Overflow)
		for i := range a.Overflow {
			a.Overflow[i].Number = i + 1
		}
	}
	return a
}

// Flaps is what Master Chief remembers of a source's recoveries, to tell when it is flapping.
type Flaps struct {
	Source Source `json:"source"`
	// Clears holds the last few times that a recovery cleared its items, oldest first.
	Clears   []time.Time `json:"clears,omitempty"`
	Flapping bool        `json:"flapping,omitempty"`
	// GoodSince is the first recovery of a flapping source since its last failure.
	GoodSince time.Time `json:"good_since,omitzero"`
}

// Acknowledge asks [Conversations] to close an item, or to decline an approval.
type Acknowledge struct {
	Reply[Need]
	ID AttentionID
	// Entry, if set, is the number of the one overflow entry to close. The item ends with its last entry.
	Entry int
	// Answered records that the owner answered it.
	Answered bool
}

// AcknowledgeAll asks [Conversations] to close every open item, or one job's.
// It declines no approval. The answer is how many it closed.
type AcknowledgeAll struct {
	Reply[int]
	Job JobID
}

// Snooze asks [Conversations] to hide an item. Exactly one of For and Until is set.
type Snooze struct {
	Reply[Need]
	ID  AttentionID
	For Duration
	// Until is a time as the owner writes one, such as monday, 18:00 or 2027-03-01T09:00.
	Until string
}

// Reopen asks [Conversations] to undo an acknowledgement or a snooze.
type Reopen struct {
	Reply[Need]
	ID AttentionID
}

// TellMasterChief gives [Conversations] a [Report] or a [Recovery] from outside
// the actors, which have hand-overs for that. It is answered once on disk.
type TellMasterChief struct {
	Reply[struct{}]
	Handover Handover
}
