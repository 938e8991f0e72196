package script

import (
	"reflect"

	"github.com/pippa-runtime/pippa/messages"
)

// The [Script.For] of the two git calls that are no project's check. Their answers give only `takes`.
const (
	ForLandings = "git land"
	ForTidying  = "git tidy"
)

// CoopMove is one entry of a coop step: a request to the ledger, or what the next wake is to answer.
// A request gets the session, hold, reason and evidence that it leaves out.
type CoopMove struct {
	Line int
	ForLedger
	NextWake *WakeAnswer

	// Refused is text that the refusal must hold, after its kind and a colon. Without it or Perhaps, the request must be accepted.
	Refused string
	Perhaps bool
	// AsWritten adds nothing to the request.
	AsWritten bool
	// Tokens pads an item's body, a reply, a report or a session's name to about this size.
	Tokens int

	// Files are what a report's commit changes, with MoreFiles others. Finds is what its check finds, if it does not pass.
	Files     []string
	MoreFiles int
	Finds     messages.CheckResult
}

// WakeAnswer is text, or else decisions that name their items and get from the review what they leave out.
type WakeAnswer struct {
	Text      string
	Decisions []messages.Decision
}

// Request returns a copy of the move's request, since one is answered only once. It is nil if there is none.
func (m *CoopMove) Request() any {
	for _, written := range reflect.ValueOf(m.ForLedger).Fields() {
		if !written.IsNil() {
			fresh := reflect.New(written.Type().Elem())
			fresh.Elem().Set(written.Elem())
			return fresh.Interface()
		}
	}
	return nil
}

func (r *reader) checkCoopMoves(moves []CoopMove) {
	for _, move := range moves {
		if named := (&Request{ForLedger: move.ForLedger}).named(); named > 1 || (named == 1) == (move.NextWake != nil) {
			r.Fail(move.Line, "name exactly one request or next_wake, as in - enroll: {worker: builder}")
		}
	}
}
