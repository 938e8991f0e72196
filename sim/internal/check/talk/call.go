package talk

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Call is one call to a model. The node cancels a call exactly if it has not
// read the reply, so what the reply calls for is settled only at the turn's next move.
type Call struct {
	judge *Judge
	// turn is nil for a call outside any turn, which other invariants refuse.
	turn    *turn
	request messages.ModelRequest
	// day is that of the budget, and held what is counted against it for this call.
	day  messages.Day
	held int

	reply     *messages.ModelReply
	abandoned bool
	endedAt   time.Duration
	streamed  strings.Builder
}

// Called judges a request as it leaves the node.
func (j *Judge) Called(request messages.ModelRequest) *Call {
	t := j.running(request.Conversation, request.Turn)
	call := &Call{judge: j, turn: t, request: request}
	if t == nil {
		return call
	}
	t.unsure = t.unsure || t.calls == 0 && t.settings != j.Settings()
	t.judgeTurnToCall(request)
	t.judgeAttempt(request)
	t.judgeOutputLimit(call)
	switch request.Purpose {
	case messages.ForAnswer:
		t.judgeSystem(request.System)
		t.judgeOffer(request)
		t.judgeReplay(request)
	case messages.ForSummary:
		t.judgeSummaryRequest(request)
	case messages.ForReceipt:
		t.askedAgain = true
		t.judgeSecondAsk(request)
	}
	t.call, t.moved = call, t.now()
	t.calls++
	return call
}

// judgeTurnToCall wants all that the last reply called for to be done.
func (t *turn) judgeTurnToCall(request messages.ModelRequest) {
	switch last := t.settle(); {
	case last != nil && last.reply == nil && !last.abandoned:
		t.fail(Attempts, "called its model while a call was under way")
	case last != nil && last.abandoned && (last.request.Purpose != messages.ForSummary || last.endedAt-t.since < t.timeout/3):
		t.fail(Attempts, "gave up the call for its %s too soon, and went on", last.request.Purpose)
	case t.must != nil, t.lacksSkill():
		t.fail(EndingIsTrue, "called its model, and should have ended")
	case len(t.owed) > 0 || len(t.pending) > 0 || t.summary != "":
		t.fail(RowsAreTrue, "called its model before the last reply and its results were on disk")
	case (t.answer != "") != (request.Purpose == messages.ForReceipt):
		t.fail(EndingIsTrue, "asked for its %s, and has an answer: %t", request.Purpose, t.answer != "")
	}
}

// Replied notes that the reply is on its way to the turn.
func (c *Call) Replied(reply messages.ModelReply) {
	if c.turn != nil && !c.abandoned {
		c.reply = &reply
		c.end()
		c.hold(max(c.held, reply.Tokens.Total()))
	}
}

// Abandoned notes that the node cancelled the call.
func (c *Call) Abandoned() {
	c.abandoned = true
	if c.turn != nil {
		c.end()
	}
}

func (c *Call) end() {
	t := c.turn
	c.endedAt, t.moved = t.now(), t.now()
	// The turn may first have waited a quarter of its time for MCP servers.
	waited := min(len(t.briefing.Starting), 1)
	if c.request.Purpose == messages.ForSummary && t.steady() && c.endedAt-t.since > t.timeout/3+time.Duration(waited)*(t.timeout/4+time.Second) {
		t.fail(SummaryIsTrue, "spent %s of its %s on summaries", c.endedAt-t.since, t.timeout)
	}
}

// Heard notes text that the node passed to its subscribers.
func (j *Judge) Heard(text messages.Text) { j.streamed = append(j.streamed, text) }

// Streamed follows each piece of text that the model has handed to the node. Subscribers get an answer's, until its call is given up.
func (c *Call) Streamed(text string) {
	heard := c.judge.streamed
	c.judge.streamed = nil
	if c.turn == nil {
		return
	}
	if c.request.Purpose != messages.ForAnswer || c.abandoned || c.streamed.Len()+len(text) > messages.MaxReplyBytes {
		if len(heard) > 0 {
			c.turn.fail(StreamIsTrue, "streamed %.60q, which is no part of its answer", text)
		}
		return
	}
	c.streamed.WriteString(text)
	if len(heard) != 1 || heard[0] != (messages.Text{Conversation: c.request.Conversation, Turn: c.request.Turn, Text: text}) {
		c.turn.fail(StreamIsTrue, "did not stream %.60q once, and as it came", text)
	}
}

// settle works out what the last call calls for, and returns that call, if it had not been settled.
func (t *turn) settle() *Call {
	call := t.call
	t.call = nil
	switch {
	case call == nil:
	case call.abandoned:
		t.count(call, messages.ModelReply{Text: call.streamed.String()})
		t.due = false
	case call.reply != nil:
		t.count(call, *call.reply)
		t.read(call, *call.reply)
	}
	return call
}
