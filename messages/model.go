package messages

import (
	"encoding/json"
	"time"
)

// Speaker is the role of a message in a model request.
type Speaker string

// The speakers. The system message is a field of the request.
const (
	SpeakerUser      Speaker = "user"
	SpeakerAssistant Speaker = "assistant"
	SpeakerTool      Speaker = "tool"
)

// More dialects, beside [OpenAI] and [Anthropic].
const (
	// Responses is OpenAI's Responses API.
	Responses ModelAPI = "responses"
	// Ollama is Ollama's own API.
	Ollama ModelAPI = "ollama"
)

// ModelMessage is one message of a request, in no server's dialect.
type ModelMessage struct {
	Speaker Speaker `json:"role"`
	Text    string  `json:"text"`
	// Pictures are a user's.
	Pictures []Picture `json:"pictures,omitempty"`
	// Calls are an assistant's. One tool message follows for each, in order.
	Calls []ToolCall `json:"calls,omitempty"`
	// CallID and Failed belong to a tool message.
	CallID string `json:"call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Thinking is the [ModelReply.Thinking] that came with an assistant's message.
	Thinking json.RawMessage `json:"thinking,omitempty"`
}

// Purpose says what a model call is for.
type Purpose string

// The purposes.
const (
	ForAnswer  Purpose = "answer"
	ForSummary Purpose = "summary"
	// ForReceipt is a run's [SecondAsk].
	ForReceipt Purpose = "receipt"
)

// ModelRequest is one call to one model. Retries and fallback are the turn's business.
type ModelRequest struct {
	Model     Model          `json:"-"`
	System    string         `json:"system"`
	Tools     []ToolSpec     `json:"tools,omitempty"`
	Messages  []ModelMessage `json:"messages"`
	MaxTokens int            `json:"max_tokens"`
	// Schema, if set, asks for an answer that is JSON of this shape, and goes
	// with no tools. A server may ignore it, so the answer must still be checked.
	Schema json.RawMessage `json:"schema,omitempty"`

	// Estimate is the prompt's size in tokens as replay reckons it.
	Estimate     int            `json:"estimated_tokens"`
	Purpose      Purpose        `json:"-"`
	Conversation ConversationID `json:"-"`
	Turn         TurnID         `json:"-"`
	// OnText, if set, gets the answer as it streams, without any reasoning.
	// It is safe to call from any goroutine.
	OnText func(string) `json:"-"`
}

// Tokens counts what model calls used. Input includes Cached.
type Tokens struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	Cached int `json:"cached_tokens"`
}

// Total is what counts against the budget.
func (t Tokens) Total() int { return t.Input + t.Output }

// Plus returns the sum.
func (t Tokens) Plus(more Tokens) Tokens {
	return Tokens{t.Input + more.Input, t.Output + more.Output, t.Cached + more.Cached}
}

// ModelReply is a call's result. With Err set, Text is whatever arrived first.
type ModelReply struct {
	Text  string
	Calls []ToolCall
	// Thinking is opaque data, such as signed reasoning, that the server wants back in later requests.
	Thinking json.RawMessage
	// Tokens is zero when the server reports none; the turn then estimates.
	Tokens Tokens
	Err    *ModelError
	// Limits is what the server has told of the model so far.
	Limits ModelLimits
	// PicturesRefused means that the server answered only once any pictures were left out.
	PicturesRefused bool
}

// ModelLimits is what a server has said that a model cannot do. Zero means not known.
type ModelLimits struct {
	ContextTokens int
	MaxTools      int
	NoTools       bool
	NoPictures    bool
}

// Within returns the model with a window no larger than its server's.
func (m Model) Within(limits ModelLimits) Model {
	if limits.ContextTokens > 0 && limits.ContextTokens < m.ContextTokens {
		m.ContextTokens = limits.ContextTokens
		m.MaxOutputTokens = min(m.MaxOutputTokens, m.ContextTokens/4)
	}
	return m
}

// ModelErrorKind says how a call failed, and so what the turn may do about it.
type ModelErrorKind string

// The ways a call fails.
const (
	// ModelUnavailable is no connection, 429 or 5xx before any output: retry, then fall back.
	ModelUnavailable ModelErrorKind = "unavailable"
	// ModelRefused is an answer that no retry will change, such as a bad key: fall back.
	ModelRefused ModelErrorKind = "refused"
	// ModelOverflow is a request too long for the server: try a smaller one, then fall back.
	ModelOverflow ModelErrorKind = "overflow"
	// ModelIncomplete is a reply that was cut, filtered, too large or closed early: the turn fails.
	ModelIncomplete ModelErrorKind = "incomplete"
)

// ModelError is a failed call. Its message holds no secret.
type ModelError struct {
	Kind       ModelErrorKind
	Message    string
	RetryAfter time.Duration
	// OfRequest marks a refusal of this one request. The model may well answer others.
	OfRequest bool
}

func (e *ModelError) Error() string { return e.Message }

// Price is what a million tokens cost, in the owner's currency. The zero Price means that none is known.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	Cached float64 `json:"cached"`
}

// Of is what the tokens cost.
func (p Price) Of(used Tokens) float64 {
	cached := min(used.Cached, used.Input)
	return (float64(used.Input-cached)*p.Input + float64(cached)*p.Cached + float64(used.Output)*p.Output) / 1e6
}

// Day is a date in the owner's zone, as 2006-01-02.
type Day string

// Usage totals the calls that one conversation made to one model on one day.
type Usage struct {
	Day          Day            `json:"day"`
	Conversation ConversationID `json:"conversation"`
	Model        string         `json:"model" doc:"The entry of models"`
	Name         string         `json:"model_name,omitempty" doc:"The model's name on its server"`
	Price        Price          `json:"price,omitzero" doc:"What a million tokens cost"`
	// Background usage counts against the daily budget.
	Background bool `json:"background"`
	Calls      int  `json:"calls"`
	Tokens
}
