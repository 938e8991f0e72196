package messages

import "strings"

// MaxReportLinesPerHour bounds the lines that one app key puts in Master Chief.
const MaxReportLinesPerHour = 60

// Status is how a run or report came out.
type Status string

// The statuses. A worker may claim any but Unknown and Missed.
const (
	ApprovalRequired Status = "approval_required"
	Failed           Status = "failed"
	Blocked          Status = "blocked"
	Question         Status = "question"
	Success          Status = "success"
	Noop             Status = "noop"
	Skipped          Status = "skipped"
	Empty            Status = "empty"
	Unknown          Status = "unknown"
	Missed           Status = "missed"
)

// Actionable reports whether the status needs the owner.
func (s Status) Actionable() bool {
	return s == ApprovalRequired || s == Failed || s == Blocked || s == Question
}

// Claimable reports whether a worker or sibling may give this status.
func (s Status) Claimable() bool {
	return s.Actionable() || s == Success || s == Noop || s == Skipped || s == Empty
}

// Source is what attention items fold by: "job:ID", "coop:ITEM",
// "app:SENDER:NAME" or "engine:TOPIC".
type Source string

// Source is the source of the job's reports.
func (id JobID) Source() Source { return Source("job:" + id) }

// Source is the source of the sender's reports that have this name.
func (s Sender) Source(name string) Source { return Source("app:" + string(s) + ":" + name) }

// The sources of the node's own items.
const (
	BudgetSource Source = "engine:budget"
	ConfigSource Source = "engine:config"
	StormSource  Source = "engine:storm"
)

// UnknownsSource is the source of the item that says that the job's outcomes keep being unknown.
func (id JobID) UnknownsSource() Source { return Source("engine:unknowns:" + id) }

// ModelSource is the source of the item that jobs share while this entry of models cannot answer.
func ModelSource(entry string) Source { return Source("engine:model:" + entry) }

// Model returns the entry of models that a [ModelSource] names.
func (s Source) Model() (string, bool) { return strings.CutPrefix(string(s), "engine:model:") }

// Sender returns who came through the report door with this source.
func (s Source) Sender() (Sender, bool) {
	rest, ok := strings.CutPrefix(string(s), "app:")
	sender, _, _ := strings.Cut(rest, ":")
	return Sender(sender), ok
}

// Report is something that needs the owner, on its way to Master Chief.
type Report struct {
	Source Source `json:"source"`
	// Name and Summary are raw: Master Chief cleans and cuts them. An empty
	// name falls back to Job.
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Summary string `json:"summary"`
	// Text is the exact words, if Summary does not hold them whole.
	Text     string `json:"text,omitempty"`
	Reminder bool   `json:"reminder,omitempty"`
	// NoRow opens the item with no line and no message.
	NoRow bool `json:"no_row,omitempty"`
	// Shared, if set, names a cause that other jobs may have too. All that have it share one item, with that source.
	Shared Source `json:"shared,omitempty"`
	// Key replaces the cleaned summary as the fold key.
	Key string `json:"key,omitempty"`
	// Standalone reports never fold and never clear themselves.
	Standalone bool `json:"standalone,omitempty"`
	// Once, if set, is a deduplication key: of all reports that have it, only the first ever makes a line.
	Once string `json:"once,omitempty"`
	// Link is a path on the node, such as /coop/items/item-3.
	Link string `json:"link"`
	Job  JobID  `json:"job_id,omitempty"`
	// Run, if set, is finished by Master Chief with what became of the report.
	Run RunID `json:"run_id,omitempty"`
	// Push also sends the line to the push channel.
	Push bool `json:"push,omitempty"`
	// Notice is the job's own notification. It is dropped if the report folds.
	Notice *Notice `json:"notice,omitempty"`
}

// BudgetReport is the one line for a day's spent budget, whichever actor reports it first.
func BudgetReport(day Day) Report {
	return Report{
		Source: BudgetSource, Name: "Budget", Status: Blocked, Link: "/jobs", Push: true,
		Summary: "The background token budget for " + string(day) + " is spent. " +
			"Jobs, wakes and automated asks get no model until tomorrow; you can still talk.",
		Once: "budget:" + string(day),
	}
}

// Telling is what Master Chief did with a report: gave it a line, added it to an open item, or dropped it as a repeat.
type Telling string

// The tellings.
const (
	// Told is a new row and a new item.
	Told Telling = "told"
	// Folded added to an open item's count.
	Folded Telling = "folded"
	// OverflowOpened made the one row for a source with too many open items.
	OverflowOpened Telling = "overflow_opened"
	// Overflowed joined that source's overflow item.
	Overflowed Telling = "overflowed"
	// AlreadyTold means that an earlier report had the same [Report.Once].
	AlreadyTold Telling = "already_told"
	// Joined added a job to the item of a cause that it shares with others.
	Joined Telling = "joined"
	// HeldBack opened an item in a storm, with no row.
	HeldBack Telling = "held_back"
	// ToldFlapping is a new item, whose row says that its source is flapping.
	ToldFlapping Telling = "flapping"
	// FoldedSnoozed added to the count of a snoozed item, which stays hidden.
	FoldedSnoozed Telling = "snoozed"
	// Returned brought a snoozed item back, because its cause is a new one.
	Returned Telling = "returned"
	// Listed opened an item for a report with [Report.NoRow].
	Listed Telling = "listed"
)

// MadeRow reports whether the owner got a line.
func (t Telling) MadeRow() bool { return t == Told || t == OverflowOpened || t == ToldFlapping }

// Need is an entry of "Needs you": an attention item, or an approval in the same shape.
type Need struct {
	Attention
	Approval *Approval `json:"approval,omitempty"`
}

// Occasion records that a report with this [Report.Once] key has made its line.
type Occasion struct {
	Once      string      `json:"once"`
	Attention AttentionID `json:"attention_id"`
}

// Outcome is a payload at the report door.
type Outcome struct {
	ID      string
	Name    string
	Status  Status
	Summary string
	Key     string
	Body    string
	// Group, if set, takes the name's place in the source.
	Group string
}

// Posted is the report door's answer.
type Posted struct {
	Posted    bool        `json:"posted" doc:"Whether a line was added to Master Chief"`
	Telling   Telling     `json:"telling,omitempty"`
	Attention AttentionID `json:"attention_id,omitempty"`
	Link      string      `json:"link"`
}

// PostReport asks [Conversations] to take a sibling's or a script's outcome.
type PostReport struct {
	Reply[Posted]
	Sender  Sender
	Outcome Outcome
}
