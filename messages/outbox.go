package messages

import "time"

// MaxUncertainSends is how often one part of a message may go out with an unknown result.
const MaxUncertainSends = 3

// DeliveryID names a message of the outbox: msg-1, msg-2 and so on, in order of arrival.
type DeliveryID string

// DeliveryState is where a message is on its way to the owner.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryWaiting DeliveryState = "waiting"
	// DeliverySending is on disk before an attempt starts, so that a crash leaves a trace.
	DeliverySending DeliveryState = "sending"
	DeliverySent    DeliveryState = "sent"
	// DeliveryUncertain may have arrived. It is tried again until the delivery has ended.
	DeliveryUncertain     DeliveryState = "uncertain"
	DeliveryUndeliverable DeliveryState = "undeliverable"
)

// Delivery is a message of the outbox.
type Delivery struct {
	ID    DeliveryID    `json:"id"`
	State DeliveryState `json:"state"`
	// The body of Notice is kept apart, in a [DeliveryBody], so that an attempt costs the same for any length.
	Notice  Notice `json:"notice"`
	Preview string `json:"preview" doc:"The start of the body"`
	// Nonce tells this message from one with the same id on another node.
	Nonce string `json:"nonce"`

	PartsSent int `json:"parts_sent"`
	Parts     int `json:"parts,omitempty" doc:"How many parts the channel cuts it into, once that is known"`
	// Refs are the channel's own names for the parts that it took.
	Refs []string `json:"refs,omitempty"`

	Attempts int `json:"attempts"`
	// Failures counts failed attempts at the next part to send. Of those, Faults
	// may be the message's own doing, and Uncertain may have arrived.
	Failures  int    `json:"failures,omitempty"`
	Faults    int    `json:"faults,omitempty"`
	Uncertain int    `json:"uncertain,omitempty"`
	Error     string `json:"error,omitempty" doc:"Why the last attempt failed"`

	QueuedAt time.Time `json:"queued_at"`
	EndedAt  time.Time `json:"ended_at,omitzero" doc:"When it was sent or given up on"`
}

// Ended reports whether the courier has finished with the message.
func (d Delivery) Ended() bool { return !d.EndedAt.IsZero() }

// DeliveryBody is the text of a message that has not been sent yet.
type DeliveryBody struct {
	ID   DeliveryID `json:"id"`
	Text string     `json:"text"`
}

// DeliveryRef leads from a channel's name for a sent part back to its message.
type DeliveryRef struct {
	Channel  Channel    `json:"channel"`
	Ref      string     `json:"ref"`
	Delivery DeliveryID `json:"delivery_id"`
}

// ChannelHealth records a channel's failures since its last success. One that works has no record.
type ChannelHealth struct {
	Channel      Channel   `json:"channel"`
	Failures     int       `json:"failures" doc:"Failed attempts since the last that worked"`
	GivenUp      int       `json:"given_up,omitempty" doc:"Messages that those failures ended"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	FailedAt     time.Time `json:"failed_at,omitzero"`
	Error        string    `json:"error,omitempty"`
	RetryAfter   Duration  `json:"retry_after,omitempty" doc:"How long after failed_at the service asked to be left alone"`
	Broken       bool      `json:"broken" doc:"Whether Master Chief has been told"`
}

// Source is the source of the report that the channel is broken.
func (c Channel) Source() Source { return Source("engine:channel:" + c) }

// Mention records the last daily mention of open items.
type Mention struct {
	At       time.Time  `json:"at"`
	Delivery DeliveryID `json:"delivery_id"`
}

// Send is one attempt to deliver one part of a message. A channel with a limit on length cuts it into several.
type Send struct {
	ID       DeliveryID
	Nonce    string
	QueuedAt time.Time
	Notice   Notice
	// Part counts from 0.
	Part int
}

// SendOutcome is how an attempt ended.
type SendOutcome string

// The outcomes of an attempt.
const (
	// SendSent means that the part arrived.
	SendSent SendOutcome = "sent"
	// SendRefused means that this message will never be taken.
	SendRefused SendOutcome = "refused"
	// SendRetry means that it did not arrive, and the message may be the cause.
	SendRetry SendOutcome = "retry"
	// SendUnreachable means that it did not arrive, and no other message would have.
	SendUnreachable SendOutcome = "unreachable"
	// SendUncertain means that it may have arrived.
	SendUncertain SendOutcome = "uncertain"
)

// SendResult is what came of a [Send].
type SendResult struct {
	Outcome SendOutcome
	// Parts is how many parts the message has; zero is taken for one once a part is sent.
	Parts int
	// Ref is the channel's name for the sent part, if the owner can reply to it.
	Ref string
	// RetryAfter is how long the channel wants no attempt, whatever the outcome.
	RetryAfter time.Duration
	// Error says what went wrong and what to do. It holds no secret.
	Error string
}

// RetryDeliveries asks [Courier] to try a message again now or, with no id,
// every one that has not been sent. The answer is how many that is.
type RetryDeliveries struct {
	Reply[int]
	ID DeliveryID
}

// DropDeliveries asks [Courier] to forget a message that has not been sent or,
// with no id, every one that it gave up on. The answer is how many that is.
type DropDeliveries struct {
	Reply[int]
	ID DeliveryID
}

// ChannelWorks tells [Courier] that a channel has just delivered a test message.
type ChannelWorks struct{ Channel Channel }

// Bot is what the node remembers of a chat bot that the owner speaks through.
type Bot struct {
	ID int64 `json:"id"`
	// Chat is the chat that gave the pairing code.
	Chat int64 `json:"chat_id,omitempty"`
	// Handled lists the latest updates that Pippa answered without a turn.
	Handled []int64 `json:"handled,omitempty"`
}

// AnswerUpdate asks [Courier] to record an update from a [Bot] and queue the
// answers to it, in one commit. The same update again does nothing.
type AnswerUpdate struct {
	Reply[Bot]
	Bot    int64
	Update int64
	// Pair, if set, becomes the bot's chat.
	Pair    int64
	Answers []Notice
}
