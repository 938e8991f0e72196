package messages

import "time"

// RunState is where a run is in its life.
type RunState string

// The states of a run.
const (
	RunWaiting RunState = "waiting"
	RunRunning RunState = "running"
	// RunReporting has its outcome, which is on its way to the conversations.
	RunReporting RunState = "reporting"
	RunDone      RunState = "done"
	// RunSkipped is a slot that came while the job was still running or was paused, or a run that was withdrawn.
	RunSkipped RunState = "skipped"
	// RunMissed stands for slots that passed while the node was down.
	RunMissed RunState = "missed"
)

// GateReason is why an outcome may or may not go to Master Chief.
type GateReason string

// The gate's answers.
const (
	GateOpen        GateReason = "actionable"
	GateQuiet       GateReason = "quiet_status"
	GateSiblingJob  GateReason = "sibling_job"
	GateOptedOut    GateReason = "notify_off"
	GateNeverReport GateReason = "chief_report_never"
)

// ReceiptState is what the last line of a worker's answer turned out to be.
type ReceiptState string

// The states of a receipt.
const (
	ReceiptValid     ReceiptState = "valid"
	ReceiptMissing   ReceiptState = "missing"
	ReceiptMalformed ReceiptState = "malformed"
)

// Receipt is the worker's own word on its run.
type Receipt struct {
	State ReceiptState `json:"state"`
	// Status is Unknown unless the receipt is valid.
	Status  Status `json:"status"`
	Summary string `json:"summary,omitempty"`
	Key     string `json:"key,omitempty"`
	// Problem says what is wrong with a malformed receipt.
	Problem string `json:"problem,omitempty"`
}

// SecondAsk records that a run's answer ended without a valid receipt, and what
// came of asking the model once more for the receipt alone.
type SecondAsk struct {
	First   Receipt  `json:"first" doc:"What the answer's last line was"`
	Receipt *Receipt `json:"receipt,omitempty" doc:"The valid receipt that the model then gave"`
	Problem string   `json:"problem,omitempty" doc:"Why there is none"`
	Unsent  bool     `json:"unsent,omitempty" doc:"The budget or the time ran out before the model could be asked"`
}

// QueueCheck is what a run saw of its job's approval queue.
type QueueCheck struct {
	Before Snapshot `json:"before"`
	// Carried means that Before was read ahead of an earlier run, whose two snapshots could not be compared.
	Carried bool `json:"carried,omitempty"`
	// After is nil until the work has ended.
	After     *Snapshot `json:"after,omitempty"`
	NewDrafts int       `json:"new_drafts"`
}

// Compared reports whether both snapshots were read.
func (q QueueCheck) Compared() bool {
	return q.Before.Error == "" && q.After != nil && q.After.Error == ""
}

// Run is one run of a job, or a record of slots that did not run.
type Run struct {
	ID  RunID `json:"id"`
	Job JobID `json:"job_id"`
	// ScheduledAt is the run's slot, the newest of the slots missed, or when a manual run was asked for or its trigger came.
	ScheduledAt time.Time   `json:"scheduled_at"`
	Manual      bool        `json:"manual,omitempty"`
	State       RunState    `json:"state"`
	Status      Status      `json:"status"`
	Summary     string      `json:"summary"`
	Failure     FailureKind `json:"failure,omitempty"`
	Gate        GateReason  `json:"gate,omitempty"`
	StartedAt   time.Time   `json:"started_at,omitzero"`
	EndedAt     time.Time   `json:"ended_at,omitzero"`

	Missed      int       `json:"missed,omitempty" doc:"How many slots a missed entry stands for"`
	MissedFrom  time.Time `json:"missed_from,omitzero" doc:"The oldest of the slots that the entry stands for"`
	WhilePaused int       `json:"while_paused,omitempty" doc:"How many slots of a pause a skipped entry stands for"`

	Definition *Job        `json:"definition,omitempty" doc:"The job as it was when the run started"`
	Receipt    *Receipt    `json:"receipt,omitempty" doc:"Missing when no worker finished"`
	SecondAsk  *SecondAsk  `json:"second_ask,omitempty" doc:"Set when the answer ended without a valid receipt"`
	Queue      *QueueCheck `json:"queue,omitempty"`
	// AnswersThrough is the last of the owner's rows that the run was given.
	AnswersThrough Seq  `json:"answers_through,omitempty"`
	ByAnswer       bool `json:"by_answer,omitempty" doc:"The owner's answer started it"`
	// Notified is the channel that the job's own notification was meant for.
	Notified Channel `json:"notified,omitempty"`
	// ListedUnknowns marks the run that put its job in "Needs you" for a row of unknown outcomes.
	ListedUnknowns bool `json:"listed_unknowns,omitempty"`

	RunCause
	RetryAt time.Time   `json:"retry_at,omitzero" doc:"Set when it broke and is to be tried again"`
	Watch   WatchResult `json:"watch,omitempty" doc:"first, unchanged or changed"`

	Aftermath
}

// Live reports whether the scheduler still has to bring the run to an outcome.
func (s RunState) Live() bool { return s == RunWaiting || s == RunRunning }

// Ended reports whether the state is final.
func (s RunState) Ended() bool { return !s.Live() && s != RunReporting }

// Aftermath is the part of a run that the conversations fill in. See [RunResult].
type Aftermath struct {
	// FirstSeq and LastSeq bound the run's rows in the job's conversation.
	FirstSeq  Seq           `json:"first_seq,omitempty"`
	LastSeq   Seq           `json:"last_seq,omitempty"`
	Telling   Telling       `json:"telling,omitempty"`
	Attention AttentionID   `json:"attention_id,omitempty"`
	Cleared   []AttentionID `json:"cleared,omitempty"`
	KeptOpen  []AttentionID `json:"kept_open,omitempty" doc:"Items that it would have cleared, were the job not flapping"`
	Expired   bool          `json:"output_expired,omitempty"`
}

// Page is the path of a run within the job's conversation.
func (id JobID) Page(run RunID) string { return id.Conversation().Page() + "?run=" + string(run) }
