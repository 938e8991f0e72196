package talk

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// outcome is what a turn's replies call for.
type outcome struct {
	// owed are the rows that it has yet to write.
	owed []owedRow
	// answer is its final one, and askedAgain means that it then asked for a receipt.
	answer     string
	askedAgain bool
	// partial is the text that it stored as a failed reply.
	partial string
	// must is set once it can only end.
	must *ending
}

type owedRow struct {
	messages.Row
	// notes are what the engine must add to an answer about its files.
	notes []string
	final bool
}

// ending is how a turn fails. An empty cause stands for any.
type ending struct {
	failure            messages.FailureKind
	reply, cause, down string
}

func (t *turn) read(call *Call, reply messages.ModelReply) {
	request, text := call.request, strings.TrimSpace(reply.Text)
	cut := reply.Err != nil && reply.Err.Kind == messages.ModelIncomplete
	switch {
	case cut && request.MaxTokens < t.outputLimit() && reply.Tokens.Output >= request.MaxTokens:
		t.must = &ending{failure: messages.FailBudget, reply: text}
	case reply.Err != nil && reply.Err.Kind == messages.ModelOverflow && t.shrink(call):
	case request.Purpose == messages.ForSummary && (reply.Err != nil || text == ""):
		t.due = false
	case request.Purpose == messages.ForSummary:
		t.summary = text
	case reply.Err != nil:
		t.readError(call, reply.Err, text)
	default:
		t.retries, t.model = 0, t.model.Within(reply.Limits)
		t.readReply(request, reply, text)
	}
}

func (t *turn) readReply(request messages.ModelRequest, reply messages.ModelReply, text string) {
	said := messages.Row{Kind: messages.RowAssistant, Text: text}
	switch {
	case request.Purpose == messages.ForReceipt:
		t.must = &ending{}
	case len(text) > messages.MaxReplyBytes:
		t.must = &ending{failure: messages.FailLimit, reply: strings.ToValidUTF8(text[:messages.MaxReplyBytes], "")}
	case len(reply.Calls) > messages.MaxToolSteps, len(reply.Calls) > 0 && t.replies == messages.MaxToolSteps:
		t.must = &ending{failure: messages.FailLimit, reply: text}
	case len(reply.Calls) > 0:
		t.replies++
		if text != "" {
			t.owed = append(t.owed, owedRow{Row: said})
		}
		for _, call := range reply.Calls {
			t.owed = append(t.owed, owedRow{Row: messages.Row{Kind: messages.RowToolCall, Tool: call.Name, CallID: call.ID, Text: call.Arguments}})
		}
		t.owed[0].Thinking = string(reply.Thinking)
	case text == "":
		t.must = &ending{failure: messages.FailModel}
	default:
		said.Thinking = string(reply.Thinking)
		t.owed = append(t.owed, owedRow{Row: said, notes: t.notesOnFiles(request, reply), final: true})
	}
}

// notesOnFiles lists what an answer must end with, because the model did not get a file.
func (t *turn) notesOnFiles(request messages.ModelRequest, reply messages.ModelReply) (notes []string) {
	files := t.Attachments.List()
	for _, file := range files {
		if file.Unread != "" {
			notes = append(notes, file.Unread)
		}
	}
	unseen := func(picture messages.Picture) bool {
		return reply.Limits.NoPictures || reply.PicturesRefused ||
			!slices.ContainsFunc(request.Messages, func(sent messages.ModelMessage) bool { return hasPicture(sent, picture) })
	}
	if slices.ContainsFunc(files.Pictures(), unseen) {
		notes = append(notes, "picture")
	}
	return notes
}

// wrote judges a row of the turn's, and gives it the reasoning that later requests must return.
func (t *turn) wrote(row *messages.Row, ends bool) {
	// A call that was cut short is settled with the ending, which must hold its text.
	if t.call != nil && !t.call.abandoned && t.call.reply != nil {
		t.settle()
	}
	if !ends {
		t.moved = t.now()
	}
	switch {
	case row.Kind == messages.RowSummary:
		t.judgeSummary(*row)
	case row.Kind == messages.RowToolResult:
		t.judgeResult(*row, ends)
	case row.Kind == messages.RowAssistant && row.Failed && ends:
		t.partial = row.Text
	case len(t.owed) == 0 || !t.owed[0].is(*row):
		t.fail(RowsAreTrue, "wrote a %s row that is not what its model said next: %.80q", row.Kind, row.Text)
	default:
		row.Thinking = t.owed[0].Thinking
		if t.owed[0].final {
			t.answer = row.Text
		}
		if row.Kind == messages.RowToolCall {
			t.pending = append(t.pending, &ToolCall{turn: t, row: *row})
		}
		t.owed = t.owed[1:]
	}
	if step := itemOf(storedRow{Row: *row}, t.settings.Zone, t.firstWindow); step != nil {
		t.steps = append(t.steps, step)
	}
}

func (o owedRow) is(row messages.Row) bool {
	added, starts := strings.CutPrefix(row.Text, o.Text)
	_, noted := cutMarks(added, o.notes)
	return starts && noted && (added == "") == (len(o.notes) == 0) &&
		row.Kind == o.Kind && row.Tool == o.Tool && row.CallID == o.CallID && !row.Failed
}

func (t *turn) end(ended messages.Turn) {
	t.book.running = nil
	if ended.State != messages.TurnDone {
		t.book.row(t.opening.Seq).unfinished = &ended
	}
	// Such a turn ends without its actor, and what that had in hand is lost.
	if ended.State == messages.TurnInterrupted || ended.Failure == messages.FailPanic {
		return
	}
	t.unsure = t.unsure || t.calls == 0 && t.settings != t.judge.Settings()
	last, streamed := t.settle(), ""
	if last != nil && last.abandoned {
		streamed = strings.TrimSpace(last.streamed.String())
	}
	switch {
	case last != nil && last.reply == nil && !last.abandoned:
		t.fail(EndingIsTrue, "ended, and left its call to the model running")
	case len(t.owed) > 0 || len(t.pending) > 0 || t.summary != "":
		t.fail(RowsAreTrue, "ended without a row for all that its model said, or a result for each call")
	case t.answer != "":
		t.judgeAnswered(ended)
	case ended.State == messages.TurnDone || ended.Reply != t.partial || ended.Error == "":
		t.fail(EndingIsTrue, "is %s with no answer, and its error or its row of partial text is missing", ended.State)
	default:
		t.judgeFailed(ended, streamed)
	}
	t.judgeUsage(ended)
}

// judgeAnswered wants a turn that has its answer to be done, whatever becomes of a second ask.
func (t *turn) judgeAnswered(ended messages.Turn) {
	if ended.State != messages.TurnDone || ended.Reply != t.answer || ended.Error+ended.ModelDown+t.partial != "" {
		t.fail(EndingIsTrue, "has its answer, and is %s with %.80q", ended.State, ended.Reply)
	}
	ask := ended.SecondAsk
	if ask == nil {
		return
	}
	if ask.Unsent == t.askedAgain || (ask.Receipt == nil) == (ask.Problem == "") {
		t.fail(EndingIsTrue, "asked again: %t, and records %+v", t.askedAgain, *ask)
	}
	if strings.HasPrefix(ask.Problem, "timed out") {
		t.judgeTimeout()
	}
}

func (t *turn) judgeFailed(ended messages.Turn, streamed string) {
	want := t.must
	if _, hasFallback := t.fallback(); t.failure != nil && ended.Failure == messages.FailModel && !t.failure.mustRetry && !hasFallback {
		want = &t.failure.otherwise
	}
	switch {
	case want != nil:
	case t.firstWindow == 0:
		want = &ending{failure: messages.FailNoModel, down: t.settings.RouteOf(t.TurnSpec)}
	case ended.Failure == messages.FailSkill && t.lacksSkill(), ended.Failure == messages.FailCancelled:
		want = &ending{failure: ended.Failure, reply: streamed}
	case ended.Failure == messages.FailTimeout:
		want = &ending{failure: ended.Failure, reply: streamed}
		t.judgeTimeout()
	case ended.Failure == messages.FailBudget && (!t.steady() || t.now()-t.began >= t.timeout || t.mayLackBudget()):
		want = &ending{failure: ended.Failure}
	default:
		t.fail(EndingIsTrue, "failed, and should have gone on: %s", ended.Error)
		return
	}
	got := ending{ended.Failure, ended.Reply, ended.Error, ended.ModelDown}
	want.cause = cmp.Or(want.cause, got.cause)
	if got != *want || (ended.State == messages.TurnCancelled) != (got.failure == messages.FailCancelled) {
		t.fail(EndingIsTrue, "is %s with %.200q, and should end with %.200q", ended.State, got, *want)
	}
}

// mayLackBudget allows for the largest prompt that the turn could have been about to send.
func (t *turn) mayLackBudget() bool {
	next, _ := t.fallback()
	return !t.hasBudgetFor(max(t.model.ContextTokens, next.ContextTokens) + leastOutput)
}

// judgeTimeout wants the whole of the turn's time to have passed, and the turn to have been waiting for something.
func (t *turn) judgeTimeout() {
	// The node's own tools ask another actor, which may be waiting to restart.
	steady := t.steady() && (!t.cutShort || t.judge.SteadySince()+time.Minute < t.began)
	switch took := t.now() - t.began; {
	case took < t.timeout, steady && took > t.timeout:
		t.fail(EndingIsTrue, "timed out after %s of its %s", took, t.timeout)
	case steady && t.moved < t.now():
		t.fail(EndingIsTrue, "did nothing for %s, until it timed out", t.now()-t.moved)
	}
}
