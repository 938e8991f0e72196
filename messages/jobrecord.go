package messages

import (
	"encoding/json"
	"time"
)

// JobHome says where a job is defined.
type JobHome string

// The homes of a job.
const (
	InFile  JobHome = "file"
	InStore JobHome = "store"
)

// JobRecord is a job with what the scheduler remembers of it between runs.
type JobRecord struct {
	Job       Job       `json:"job"`
	Home      JobHome   `json:"home"`
	CreatedAt time.Time `json:"created_at"`
	// Request is the [CreateJob.Request] that made it.
	Request string `json:"request,omitempty"`
	// PausedInFile is what the file last said, so that only an edit of the file overrides a pause made through the API.
	PausedInFile bool `json:"paused_in_file,omitempty"`
	// AlsoInFile marks a stored job whose id the file uses too. The stored job is the one that runs.
	AlsoInFile bool `json:"also_in_file,omitempty"`

	// Timing is the schedule and its zone in one canonical spelling. When it changes, Anchor moves.
	Timing string `json:"timing"`
	// Anchor is the job's creation, last schedule change or resume. Slots count from it.
	Anchor time.Time `json:"anchor"`
	// Cursor is the instant through which every slot was run, skipped or missed.
	Cursor time.Time `json:"cursor"`

	// Last is the newest run that came to an outcome, and Worked the newest that was not skipped.
	Last   *RunBrief `json:"last,omitempty"`
	Worked *RunBrief `json:"worked,omitempty"`
	// Unknowns counts the runs in a row whose outcome should have been known and was not.
	Unknowns int `json:"unknowns,omitempty"`
	// Failing means that a failed or blocked report has gone out since the last recovery.
	Failing bool `json:"failing,omitempty"`
	// FailingSince is the end of the first of the failed or blocked runs in a row that Worked is the last of.
	FailingSince time.Time `json:"failing_since,omitzero"`
	// AnswersRead is the last of the owner's rows given to a run whose model finished.
	AnswersRead Seq `json:"answers_read,omitempty"`
	// AnswerWaits means that an answer asked for a run while one was under way.
	AnswerWaits bool `json:"answer_waits,omitempty"`
	// Baseline is the last snapshot read of the job's queue.
	Baseline *Baseline `json:"baseline,omitempty"`

	// Token is set while the job has a hook or expects pings.
	Token Token `json:"token,omitempty"`
	// PingStarted is the oldest start ping that no end has followed.
	PingStarted time.Time `json:"ping_started,omitzero"`
}

// RunBrief is a run's outcome in short.
type RunBrief struct {
	ID      RunID     `json:"id"`
	Status  Status    `json:"status"`
	Summary string    `json:"summary"`
	EndedAt time.Time `json:"ended_at"`
}

// Baseline is the last snapshot that was read of a job's queue.
type Baseline struct {
	Queue  string            `json:"queue"`
	Drafts map[string]string `json:"drafts"`
	// Owed means that a run started after this snapshot and was never compared with it, so the next run must be.
	Owed bool `json:"owed,omitempty"`
}

// WarningKind names something that is wrong with a job.
type WarningKind string

// The kinds of health warning.
const (
	WarnUnknowns    WarningKind = "unknown_outcomes"
	WarnUnreachable WarningKind = "cannot_reach_owner"
	WarnExpired     WarningKind = "expired"
	WarnSettings    WarningKind = "missing_setting"
	WarnAlsoInFile  WarningKind = "also_in_file"
)

// JobWarning is a health warning. Its message says what to do, and does not name the job.
type JobWarning struct {
	Kind    WarningKind `json:"kind"`
	Message string      `json:"message"`
}

// CreateJob asks [Scheduler] to check and store a job. One with no id gets one made from its name.
type CreateJob struct {
	Reply[JobRecord]
	Job Job
	// Request, if set, makes a repeat harmless: it is answered with the job that the first one made.
	Request string
}

// EditJob asks [Scheduler] to change a job.
type EditJob struct {
	Reply[JobRecord]
	ID JobID
	// Patch is a JSON merge patch over the job's fields.
	Patch json.RawMessage
}

// RemoveJob asks [Scheduler] to delete a job. Its runs and its conversation stay.
type RemoveJob struct {
	Reply[JobRecord]
	ID JobID
}

// RunJob asks [Scheduler] to run a job now, paused or not. The answer comes once the run is on disk.
type RunJob struct {
	Reply[Run]
	ID JobID
}

// CancelRun asks [Scheduler] to end a run. The answer may come before it has
// ended; one that already has its outcome is returned as it is.
type CancelRun struct {
	Reply[Run]
	ID RunID
}
