package messages

import "sync/atomic"

// Address names one of the node's long-lived actors.
type Address string

// The actors that can be addressed.
const (
	Conversations Address = "conversations"
	Scheduler     Address = "scheduler"
	Ledger        Address = "ledger"
	ChiefRunner   Address = "chiefrunner"
	Courier       Address = "courier"
)

// Request is a message that gets one answer. A pointer to any struct that
// embeds [Reply] is one.
type Request[T any] interface {
	OnReply(func(T, error))
}

// Refusable is any request, whatever its answer's type.
type Refusable interface {
	Refuse(error)
}

// Reply is the way back to whoever sent a request. Only the first answer counts.
type Reply[T any] struct {
	to       func(T, error)
	answered atomic.Bool
}

// OnReply sets who gets the answer. It runs on the answering actor, so it must not block.
func (r *Reply[T]) OnReply(to func(T, error)) { r.to = to }

// Respond answers with a value or an error.
func (r *Reply[T]) Respond(value T, err error) {
	if r.to != nil && !r.answered.Swap(true) {
		r.to(value, err)
	}
}

// Awaited reports whether someone is still waiting for the answer.
func (r *Reply[T]) Awaited() bool { return r.to != nil && !r.answered.Load() }

// Answer answers with a value.
func (r *Reply[T]) Answer(value T) { r.Respond(value, nil) }

// Refuse answers with an error.
func (r *Reply[T]) Refuse(err error) {
	var none T
	r.Respond(none, err)
}

// SettingsChanged tells each long-lived actor that the config was reloaded.
type SettingsChanged struct{}
