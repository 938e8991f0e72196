package messages

import "time"

// MaxReviewObligations bounds what one review run is given.
const MaxReviewObligations = 25

// ObligationID names an obligation.
type ObligationID string

// Cause is why a decision is owed.
type Cause string

// The causes.
const (
	CauseSilence     Cause = "silence"
	CauseFinal       Cause = "final"
	CauseBlocked     Cause = "blocked"
	CauseRevised     Cause = "revised"
	CauseLegacyTake  Cause = "legacy_take"
	CauseUndelivered Cause = "undelivered"
	CauseUnassigned  Cause = "unassigned"
	CauseStranded    Cause = "stranded"
	// CauseCheckFailed means that the work failed its verification too often to be sent back again.
	CauseCheckFailed Cause = "check_failed"

	CauseVerifying Cause = "verifying"
	CauseProtected Cause = "protected"
	CauseLanding   Cause = "landing"
)

// Reviewable reports whether the cause is one for the Coop chief. The others wait for the engine or the owner, and never fall due.
func (c Cause) Reviewable() bool {
	return c != CauseVerifying && c != CauseProtected && c != CauseLanding
}

// Obligation is a decision that is owed about an item. It keeps its id while
// its cause changes, and is removed when the item changes state.
type Obligation struct {
	ID     ObligationID `json:"id"`
	Item   ItemID       `json:"item_id"`
	Cause  Cause        `json:"cause"`
	DueAt  time.Time    `json:"due_at"`
	Parked bool         `json:"parked,omitempty"`
	Report SourceID     `json:"report_id,omitempty" doc:"The blocked or final report behind the cause"`

	Seen      bool   `json:"seen,omitempty" doc:"A review has looked at this cause"`
	Stirs     int    `json:"stirs,omitempty" doc:"Counts the reports, replies and other changes since it was made, so that a wake can tell that it is out of date"`
	Facts     string `json:"facts,omitempty" doc:"A fingerprint of what the last review saw"`
	Fruitless int    `json:"fruitless,omitempty" doc:"Reviews in a row that saw those same facts"`
}

// DefaultCoopIdentity is the Coop chief's name in events when the owner picks none.
const DefaultCoopIdentity Sender = "coop-chief"

// CoopRole is the Coop chief's role.
type CoopRole struct {
	Bound     bool     `json:"bound"`
	Identity  Sender   `json:"identity"`
	Authority []Action `json:"authority"`
	Revision  int      `json:"revision"`
	Narrowed  []Action `json:"narrowed,omitempty" doc:"The narrowed authority of an unbound role, which it has again once it is bound"`
}

// RoleTerms is what the owner asks for in binding the role.
type RoleTerms struct {
	Identity  *Sender  `json:"identity,omitempty" doc:"Left out, it stays as it is, or is coop-chief. Empty means none"`
	Authority []Action `json:"authority,omitempty" doc:"Left out, it stays as it was, or is every action. The word all means every action"`
}

// BindRole asks the [Ledger] to bind the Coop chief's role.
type BindRole struct {
	Reply[CoopRole]
	Terms RoleTerms
}

// UnbindRole asks the [Ledger] to stop all wakes until the role is bound again.
type UnbindRole struct {
	Reply[CoopRole]
}

// ReviewID names a review run. Its wake and that wake's turn have the same id.
type ReviewID string

// ReviewState is where a review run is in its life.
type ReviewState string

// The states of a review run.
const (
	ReviewPrepared  ReviewState = "prepared"
	ReviewSubmitted ReviewState = "submitted"
	ReviewApplied   ReviewState = "applied"
	ReviewFailed    ReviewState = "failed"
)

// Live reports whether the run has yet to end.
func (s ReviewState) Live() bool { return s == ReviewPrepared || s == ReviewSubmitted }

// ReviewFault is the kind of thing that made a review run fail.
type ReviewFault string

// The faults. It is empty for any other, and in a run that an earlier release recorded.
const (
	// FaultNoAnswer means that the wake's turn did not finish.
	FaultNoAnswer   ReviewFault = "no_answer"
	FaultUnreadable ReviewFault = "unreadable"
	FaultNotAllowed ReviewFault = "not_allowed"
	FaultRefused    ReviewFault = "refused"
	// FaultOvertaken means that the work or the role changed during the wake.
	FaultOvertaken ReviewFault = "overtaken"
)

// Review is one review run.
type Review struct {
	ID           ReviewID    `json:"id"`
	State        ReviewState `json:"state"`
	Error        string      `json:"error"`
	Fault        ReviewFault `json:"fault,omitempty" doc:"The kind of error: no_answer, unreadable, not_allowed, refused or overtaken"`
	RoleRevision int         `json:"role_revision"`
	Obligations  []Reviewed  `json:"obligations"`
	Decisions    []Decision  `json:"decisions,omitempty" doc:"Those that were applied"`
	Changed      bool        `json:"changed" doc:"Whether it moved any work or told the owner anything"`
	CreatedAt    time.Time   `json:"created_at"`
	SubmittedAt  time.Time   `json:"submitted_at,omitzero"`
	EndedAt      time.Time   `json:"ended_at,omitzero"`
}

// Reviewed is an obligation as it stood when a review was built.
type Reviewed struct {
	ID    ObligationID `json:"id"`
	Item  ItemID       `json:"item_id"`
	Cause Cause        `json:"cause"`
	// Moves is [Item.Moves]: how many reports, replies and owner's actions the item had.
	Moves int `json:"moves"`
	// Repeats is how many of those moves brought no new facts.
	Repeats int `json:"repeats,omitempty"`
	// Stirs is [Obligation.Stirs]. If that has risen since, something arrived during the wake.
	Stirs int `json:"stirs"`
	// Matter is a fingerprint of the cause, the hold and the report's text.
	// The owner is told once for each.
	Matter string `json:"matter"`
}

// Stall is why obligations are due and no wake can run.
type Stall string

// The reasons for a stall.
const (
	StallNoRole  Stall = "no_role"
	StallNoModel Stall = "no_model"
	StallCap     Stall = "wakes_per_day"
	StallBudget  Stall = "budget"
)

// Pace is the state that limits how often reviews run: the live run, the
// back-off after failures, and the day's count of wakes.
type Pace struct {
	Live ReviewID `json:"live,omitempty"`
	// Brief is the live run's wake message, until the wake door takes it.
	Brief string `json:"brief,omitempty"`

	// These describe the wakes that have failed in a row.
	Failures  int       `json:"failures,omitempty"`
	LastError string    `json:"last_error,omitempty"`
	Retried   bool      `json:"retried,omitempty"`
	Backoff   Duration  `json:"backoff,omitempty"`
	NotBefore time.Time `json:"not_before,omitzero"`

	Day        Day `json:"day,omitempty"`
	WakesToday int `json:"wakes_today,omitempty"`
	// Stall is the one that the owner has been told of since the last wake.
	Stall Stall `json:"stall,omitempty"`

	Wakes        int `json:"wakes,omitempty"`
	ChangedWakes int `json:"changed_wakes,omitempty"`
}

// NextReview is the [ChiefRunner]'s tick. The [Ledger] answers with the live
// run, if there is one, which it records first if one is called for.
type NextReview struct {
	Reply[Tick]
}

// Tick is the answer to [NextReview].
type Tick struct {
	Live Review
	// Fresh is set when this very tick recorded the run.
	Fresh bool
}

// ReviewEnded tells the [ChiefRunner] not to wait for its next tick.
type ReviewEnded struct{}

// GiveUpReview asks the [Ledger] to fail a run whose wake never got through
// the door. A run whose wake did is left as it is.
type GiveUpReview struct {
	Reply[Review]
	ID     ReviewID
	Reason string
}
