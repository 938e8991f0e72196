package messages

import "time"

// Limits on turns.
const (
	MaxWaitingTurns    = 64
	MaxToolSteps       = 25
	MaxReplyBytes      = 4 << 20
	DefaultTurnTimeout = Duration(10 * time.Minute)
)

// Origin says who is speaking in a turn. It decides the turn's tools, model and budget.
type Origin string

// The origins. An app turn is the owner speaking, so it is FromOwner.
const (
	FromOwner Origin = "owner"
	FromAsk   Origin = "ask"
	FromJob   Origin = "job"
	FromWake  Origin = "wake"
)

// TurnState is where a turn is in its life.
type TurnState string

// The states of a turn.
const (
	TurnWaiting     TurnState = "waiting"
	TurnRunning     TurnState = "running"
	TurnDone        TurnState = "done"
	TurnFailed      TurnState = "failed"
	TurnCancelled   TurnState = "cancelled"
	TurnInterrupted TurnState = "interrupted"
)

// Ended reports whether the state is final.
func (s TurnState) Ended() bool { return s != TurnWaiting && s != TurnRunning }

// Doorway records where the owner spoke from, so that the answer goes back there.
type Doorway struct {
	Source       string         `json:"source" doc:"web, cli, telegram, chat-client, or an app's name"`
	Conversation ConversationID `json:"conversation,omitempty" doc:"The conversation that the app named"`
	Topic        int64          `json:"topic,omitempty" doc:"The topic of the chat, in a channel that has them"`
}

// The doorways that are not apps.
const (
	ViaWeb      = "web"
	ViaCLI      = "cli"
	ViaTelegram = "telegram"
	// ViaChatClient is a client of /v1/chat/completions with the owner's key.
	ViaChatClient = "chat-client"
)

// FailureKind names what broke a turn or a run. It is the fold key of an engine-typed failure.
type FailureKind string

// The kinds of failure.
const (
	FailModel     FailureKind = "model"
	FailNoModel   FailureKind = "no_model"
	FailTimeout   FailureKind = "timeout"
	FailExit      FailureKind = "exit"
	FailPrecheck  FailureKind = "precheck"
	FailPanic     FailureKind = "panic"
	FailNodeDeath FailureKind = "node_death"
	FailBudget    FailureKind = "budget"
	FailLimit     FailureKind = "limit"
	FailCancelled FailureKind = "cancelled"
)

// TurnSpec is what a turn is asked to do.
type TurnSpec struct {
	// ID may be empty, and then the engine picks one.
	ID           TurnID         `json:"id"`
	Conversation ConversationID `json:"conversation"`
	Sender       Sender         `json:"sender"`
	Origin       Origin         `json:"origin"`
	Text         string         `json:"text"`
	Doorway      *Doorway       `json:"doorway"`
	// Attachments came with the text, which may then be empty.
	Attachments *Attachments `json:"attachments,omitempty"`
	// Run is the run that a job's turn belongs to, or the one the owner is replying to.
	Run RunID `json:"run_id,omitempty"`
	// Model names an entry of models; empty means the routing's choice.
	Model string `json:"model,omitempty"`
	// Tools are those a job lists beyond read, search and status.
	Tools []string `json:"tools,omitempty"`
	// Skills are those that a job names.
	Skills []string `json:"skills,omitempty"`
	// Addresses are those that the owner gave a job which may fetch. The rest of its text is not the owner's.
	Addresses []string `json:"addresses,omitempty"`
	// AskReceipt makes the scheduler's prompt ask for a receipt line.
	AskReceipt bool `json:"ask_receipt,omitempty"`
	// Timeout counts from the turn's start; zero means the configured default.
	Timeout Duration `json:"timeout,omitempty"`
}

// UserRow is the row that opens the turn.
func (s TurnSpec) UserRow(at time.Time) Row {
	return Row{Kind: RowUser, Text: s.Text, At: at, Turn: s.ID, Origin: s.Origin, Doorway: s.Doorway, Run: s.Run, Attachments: s.Attachments}
}

// Turn is someone speaking and a model answering.
type Turn struct {
	TurnSpec
	State     TurnState   `json:"state"`
	Reply     string      `json:"reply"`
	Error     string      `json:"error"`
	Failure   FailureKind `json:"failure,omitempty"`
	SecondAsk *SecondAsk  `json:"second_ask,omitempty" doc:"Set when a run's answer ended without a valid receipt"`
	ModelDown string      `json:"model_down,omitempty" doc:"The entry of models that could have answered no turn, if that is why this one failed"`
	Tokens    Tokens      `json:"tokens,omitzero" doc:"What its model calls used, in all"`
	// Arrival orders the turns that wait in one conversation.
	Arrival   uint64    `json:"arrival"`
	FirstSeq  Seq       `json:"first_seq,omitempty"`
	LastSeq   Seq       `json:"last_seq,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// SubmitTurn asks [Conversations] for a turn. The answer comes once the turn
// is on disk or, with Wait, once it has ended.
type SubmitTurn struct {
	Reply[Turn]
	Spec TurnSpec
	Wait bool
}

// Ask is a payload at the Ask door.
type Ask struct {
	ID           string
	Text         string
	Source       string
	Automated    bool
	Conversation ConversationID
}

// SubmitAsk asks [Conversations] to admit an [Ask] and run it as a turn.
type SubmitAsk struct {
	Reply[Turn]
	Caller Caller
	Ask    Ask
	Wait   bool
}

// AwaitTurn is answered by [Conversations] once the turn has ended. It is
// ordered after any SubmitTurn from the same actor, so NotFound is final.
// Unavailable means ask again.
type AwaitTurn struct {
	Reply[Turn]
	Conversation ConversationID
	ID           TurnID
}

// CancelTurn asks [Conversations] to end a turn. One that has ended is returned as it is.
type CancelTurn struct {
	Reply[Turn]
	Conversation ConversationID
	ID           TurnID
}
