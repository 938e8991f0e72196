// Package script is the scenario file: what it can say, how it is read and
// checked, and how it is written back.
package script

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

// File is a scenario as it is written. A field's key is its name in snake_case.
type File struct {
	About    string
	Incident Incident
	// Seed is the one to use when the command line gives none.
	Seed  *uint64
	Start Moment
	Lasts messages.Duration
	// Config is what would be in pippa.yaml.
	Config yamlfile.Node
	// Secrets are the lines of secrets.env.
	Secrets []string
	// Workspace is empty unless it is given.
	Workspace Workspace

	Model    []Script
	Commands []Script
	Tools    []Script
	Channels []Script
	Workers  []Worker
	Expect   yamlfile.Node
	History  *History
	Steps    []Step
}

// Scenario is a file that has been checked, with its steps laid out in time.
type Scenario struct {
	File
	Name string
	// Source is the file's YAML, and Path is what errors call the file.
	Source yamlfile.Node
	Path   string

	Begins   time.Time
	Settings *messages.Settings
	Warnings []string
	Cues     []Cue
}

// Cue is one occurrence of a step.
type Cue struct {
	*Step
	After time.Duration
	// Number counts the step's occurrences from 1.
	Number int
	// Settings is the new config, if the step edits the file.
	Settings *messages.Settings
}

// Moment is a time since the start, a time of day, or a date and time in the config's zone.
type Moment struct {
	Line int
	text string
}

// UnmarshalText keeps the text, which can be understood only once the zone is known.
func (m *Moment) UnmarshalText(text []byte) error {
	m.text = string(text)
	return nil
}

// Script is how a fake answers one kind of call: with each answer in turn, and then from the first again.
type Script struct {
	Line int
	// For is a job, conversation, command line, tool or channel. Empty means any.
	For string
	// When is text that the newest message, the tool's arguments or the notice must hold.
	When string
	// Parts is how many parts a channel cuts each message into.
	Parts   int
	Answers []Answer
}

// ForSummaries is the [Script.For] of the model's calls that condense older rows.
const ForSummaries = "summaries"

// ForReceipts is the [Script.For] of second asks. With no script, the model gives no receipt then either.
const ForReceipts = "receipts"

// Answer is one reply of the model, a command, a tool or a channel. In its
// text and summary, {n} is the number of the call.
type Answer struct {
	Line int
	Text string
	// Tokens pads the text to about this size.
	Tokens int

	// Receipt, Summary and Key make a CRON_OUTCOME line at the end.
	Receipt messages.Status
	Summary string
	Key     string

	// Tool and Arguments make the model call a tool.
	Tool      string
	Arguments string
	Serving
	// Decides is how the model answers a wake.
	Decides Judgement
	Exit    int
	// Stderr is a command's standard error, and Cut means that it printed more than is kept.
	Stderr string
	Cut    bool
	// Killed is what a command does when it is stopped. Without it, it never answers.
	Killed Killed

	// Drafts names a queue that gains a draft, and Revises one whose oldest draft changes.
	Drafts  string
	Revises string

	Takes messages.Duration
	Fault Fault
	// Times is how many calls in a row get this answer.
	Times int
}

// Worker is a Coop worker.
type Worker struct {
	Line  int
	Name  messages.Sender
	Style Style
	// Joins is when it first calls, Polls how often it calls, and Takes how long an item takes it.
	Joins, Polls, Takes messages.Duration
}

// Step is something that the owner, an app or a fault does. It has exactly one action.
type Step struct {
	Line  int
	At    Moment
	Every messages.Duration
	// Times bounds the repeats, which otherwise go on to the end.
	Times int

	Action

	// In is the conversation that Say speaks in, and Via its doorway.
	In  messages.ConversationID
	Via string
	// Tokens pads what Say says to about this size.
	Tokens int
	// Attach lists the files that come with it.
	Attach []Attachment
	// Twice sends a Say, Ask, Report, Answer or Hook again with the same id, a minute later.
	Twice bool
	// IdempotencyKey goes with AddJob.
	IdempotencyKey string

	// For is how long a fault lasts, or how far the clock steps.
	For messages.Duration
	// On and Skip aim a fault that waits for a commit or an actor.
	On   string
	Skip int

	// Then lists events that must come between this step and the next. Their times count from this one.
	Then yamlfile.Node
}

// Action is what a step does. Exactly one field is set.
type Action struct {
	Say     string
	Ask     *Ask
	Report  *Report
	Ack     Acked
	Approve Approval
	// Snooze hides the oldest open item for so long, and Reopen undoes the latest acknowledgement.
	Snooze messages.Duration
	Reopen bool
	Need   *NeedMove
	Answer *JobAnswer
	Outbox Mending
	// Mistakes sends a few requests that must be refused.
	Mistakes bool
	// Cancel ends the running turn of a conversation.
	Cancel messages.ConversationID

	AddJob    yamlfile.Node
	EditJob   yamlfile.Node
	RemoveJob messages.JobID
	RunJob    messages.JobID
	CancelRun messages.JobID
	// RotateJob gives a job a new address, and then tries its old one.
	RotateJob messages.JobID
	// ReadJobs shows every job, and explains the newest runs.
	ReadJobs bool
	// PauseJob and ResumeJob go through the API. Slot runs a job, and makes its interval count from now.
	PauseJob, ResumeJob, Slot messages.JobID
	EditConfig                yamlfile.Node
	// Draft adds a draft to a queue, from outside any run.
	Draft string
	Hook  *Hook
	Ping  *Ping

	BindChief *messages.RoleTerms
	AddItem   *messages.NewItem
	EditItem  messages.ItemID
	// ReplanItem changes an item's priority, or what it needs.
	ReplanItem  messages.ItemID
	UnbindChief bool
	ReplyToItem messages.ItemID
	ReleaseItem messages.ItemID
	Work        *Work
	Decide      *OwnerDecision
	ReturnItem  messages.ItemID
	ReopenItem  messages.ItemID
	ReviewItem  messages.ItemID
	MoveItem    *Move
	// ApproveItem accepts a change to protected files, and OverrideItem closes an item whatever its check says.
	ApproveItem, OverrideItem messages.ItemID
	// CommitTo moves a project's branch, from outside the node.
	CommitTo messages.ProjectName
	// Coop is moves that are made one after another.
	Coop []CoopMove

	// Request is for what no other action sends.
	Request *Request

	Fault Fault
}

// Move gives a Coop item to a worker.
type Move struct {
	Item messages.ItemID
	To   string
}

// Ask is a sibling app's payload at the Ask door.
type Ask struct {
	App            messages.Sender
	SpeaksForOwner bool
	Text           string
	Automated      bool
	Conversation   messages.ConversationID
}

// Report is a sibling app's payload at the report door.
type Report struct {
	App     messages.Sender
	Name    string
	Status  messages.Status
	Summary string
	Key     string
}

// JobAnswer is the owner's answer to a job's question.
type JobAnswer struct {
	Job messages.JobID
	// Question is text that the question holds, or [AnyQuestion]. Without it, the answer is written in the job's conversation.
	Question string
	Text     string
	Now      bool
}

// AnyQuestion is the [JobAnswer.Question] for the job's oldest open one.
const AnyQuestion = "any"
