package turn

import (
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// summarize replaces older rows with a summary if the window is nearly full, and
// then goes on. A summary that fails or is slow is given up, and the turn replays
// the newest rows that fit. It runs only at a turn's start or after an overflow,
// so that the requests of a tool loop begin the same way.
func (t *turn) summarize(then func()) {
	through := replay.CondenseThrough(t.input)
	if through == 0 {
		then()
		return
	}
	outOfTime := false
	cancelLimit := t.Deadline(t.timeout.Std()/3, func() {
		outOfTime = true
		if t.inFlight != nil {
			t.cancelWait()
			t.abandonCall()
			t.Log.Warn("a summary took too long and was given up", "conversation", t.task.Spec.Conversation)
			then()
		}
	})
	var next func()
	next = func() {
		piece, more := replay.NextPiece(t.input, through)
		if !more || outOfTime {
			cancelLimit()
			then()
			return
		}
		t.callModel(piece.Request, func(reply messages.ModelReply) {
			if reply.Err != nil || strings.TrimSpace(reply.Text) == "" {
				cancelLimit()
				if reply.Err != nil && reply.Err.Kind == messages.ModelOverflow && t.shrink(piece.Request, reply.Limits, then) {
					return
				}
				t.Log.Warn("a summary failed; the turn goes on without it", "conversation", t.task.Spec.Conversation, "error", reply.Err)
				then()
				return
			}
			t.record(Step{Writes: Writes{Rows: []messages.Row{piece.Row(reply.Text)}}}, next)
		})
	}
	next()
}
