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
	// RunSkipped is a slot that came while the job was still running.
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

// Run is one run of a job, or a record of slots that did not run.
type Run struct {
	ID          RunID       `json:"id"`
	Job         JobID       `json:"job_id"`
	ScheduledAt time.Time   `json:"scheduled_at"`
	State       RunState    `json:"state"`
	Status      Status      `json:"status"`
	Summary     string      `json:"summary"`
	Failure     FailureKind `json:"failure,omitempty"`
	Gate        GateReason  `json:"gate,omitempty"`
	StartedAt   time.Time   `json:"started_at,omitzero"`
	EndedAt     time.Time   `json:"ended_at,omitzero"`

	Aftermath
}

// Aftermath is the part of a run that the conversations fill in. See [RunResult].
type Aftermath struct {
	// FirstSeq and LastSeq bound the run's rows in the job's conversation.
	FirstSeq  Seq           `json:"first_seq,omitempty"`
	LastSeq   Seq           `json:"last_seq,omitempty"`
	Telling   Telling       `json:"telling,omitempty"`
	Attention AttentionID   `json:"attention_id,omitempty"`
	Cleared   []AttentionID `json:"cleared,omitempty"`
	Expired   bool          `json:"output_expired,omitempty"`
}

// Page is the path of a run within the job's conversation.
func (id JobID) Page(run RunID) string { return id.Conversation().Page() + "?run=" + string(run) }
