package talk

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// windowsKept is how much of a conversation the node keeps to be condensed, give or take a row.
const windowsKept = 3

// condensing is the summaries that a turn makes as it starts, or after an overflow.
type condensing struct {
	// due is true until the turn goes on, or a summary fails.
	due   bool
	since time.Duration
	// filled is the most that the rows took when the first was asked for, and replaced the size of the summary then.
	filled, replaced int
	// piece is the transcript that is being condensed, and summary the model's answer to it.
	piece, summary string
	covered        []*item
}

func (t *turn) judgeSummaryRequest(request messages.ModelRequest) {
	t.judgeBareRequest(request)
	if !t.due || t.Conversation.Kind() == messages.KindJob || len(request.Messages) != 1 {
		t.fail(SummaryIsTrue, "asked for a summary in a job's conversation, or neither at its start nor after an overflow")
		return
	}
	if t.filled == 0 {
		t.filled, t.replaced = mostTokens(t.history)+t.ownTokens(), len(escaped(t.book.summary.Text))/bytesPerToken
	}
	t.piece = request.Messages[0].Text
	gap := strings.Contains(t.piece, "too many to condense")
	switch earlier := t.book.summary.Text; {
	case earlier != "" && !strings.Contains(t.piece, escaped(head(earlier))):
		t.fail(SummaryIsTrue, "asked for a summary without the earlier one")
	case gap && mostTokens(t.history) <= windowsKept*t.firstWindow:
		t.fail(SummaryIsTrue, "said that rows were too many to condense, and they are not")
	case !gap && leastTokens(t.history, t.firstWindow) > (windowsKept+1)*t.firstWindow:
		t.fail(SummaryIsTrue, "condenses more than %d windows of rows, or leaves some out in silence", windowsKept+1)
	}
}

// transcriptLine starts a row of a transcript. The lines after it are indented.
var transcriptLine = regexp.MustCompile(`^(user|assistant|report|tool_call|tool_result)( \S*)?: `)

// judgeSummary wants a summary row to be the model's answer, and to cover just the rows that the model was shown.
func (t *turn) judgeSummary(row messages.Row) {
	const longestSummary = 2000
	if t.summary == "" || !isCutOf(row.Text, t.summary, min(t.windowLimit()/6, longestSummary)*bytesPerToken) {
		t.fail(SummaryIsTrue, "stored a summary that is not its model's: %.80q", row.Text)
	}
	count := 0
	for count < len(t.history) && t.history[count].Seq <= row.Covers {
		count++
	}
	if problem := compareTranscript(t.piece, t.history[:count]); problem != "" || row.Covers >= t.opening.Seq {
		t.fail(SummaryIsTrue, "stored a summary through row %d, whose request %s", row.Covers, problem)
	}
	t.covered, t.history, t.summary, t.book.summary = append(t.covered, t.history[:count]...), t.history[count:], "", row
}

func compareTranscript(transcript string, covered []*item) string {
	var lines []string
	for line := range strings.Lines(transcript) {
		if transcriptLine.MatchString(line) {
			lines = append(lines, line)
		}
	}
	older := len(covered) - len(lines)
	if len(lines) == 0 || older < 0 || older > 0 && !strings.Contains(transcript, "too many to condense") {
		return fmt.Sprintf("has %d of %d rows", len(lines), len(covered))
	}
	for i, it := range covered[older:] {
		start, _, _ := strings.Cut(head(it.marks[0]), "\n")
		if !strings.HasPrefix(lines[i], strings.TrimSpace(string(it.Kind)+" "+it.Tool)+": "+start) {
			return fmt.Sprintf("has %.60q for row %d", lines[i], it.Seq)
		}
	}
	return ""
}

// judgeCondensing is for the request that follows: rows are condensed once they fill three quarters of the room, and the newest quarter stays.
func (t *turn) judgeCondensing(request messages.ModelRequest, room int) {
	was := t.condensing
	t.condensing = condensing{}
	if was.filled > 0 && !t.toolsLeftOut && len(t.briefing.Starting) == 0 {
		// The new summary and its heading take the place of the old.
		room -= was.replaced
		switch newest, whole := newestRequest(was.covered); {
		case was.filled <= room*3/4:
			t.fail(SummaryIsTrue, "condensed rows of %d tokens, and had room for %d", was.filled, room)
		case whole && mostTokens(t.history)+mostTokens(newest) <= room/4:
			t.fail(SummaryIsTrue, "condensed row %d, which is in the newest quarter", newest[0].Seq)
		case was.due && t.now()-was.since < t.timeout/3 && mostTokens(was.covered) < room/8:
			t.fail(SummaryIsTrue, "made a summary that frees only %d tokens", mostTokens(was.covered))
		}
	}
	if !was.due || t.now()-was.since >= t.timeout/3 || t.Conversation.Kind() == messages.KindJob {
		return
	}
	frame, _ := frameTokens(request)
	room = max(t.promptLimit()-frame, leastRoom)
	left := min(leastTokens(t.history, t.firstWindow), 2*t.firstWindow)
	at := slices.IndexFunc(t.history, func(it *item) bool { return it.Kind != messages.RowReport })
	switch own := leastTokens(t.steps, room/3) + min(t.ownRequest().least/bytesPerToken, room/2); {
	case was.filled == 0 && left+own > room*3/4 && left > room*3/8:
		t.fail(SummaryIsTrue, "condensed nothing, and its rows take %d of %d tokens", left+own, room)
	case was.filled == 0:
	case left > max(t.promptLimit(), leastRoom)/4:
		t.fail(SummaryIsTrue, "stopped condensing with %d tokens of rows left", left)
	case at >= 0 && t.history[at].Kind != messages.RowUser:
		t.fail(SummaryIsTrue, "stopped condensing in the middle of a turn, at row %d", t.history[at].Seq)
	}
}

// newestRequest returns the last user row and all that follows it.
func newestRequest(items []*item) ([]*item, bool) {
	for i, it := range slices.Backward(items) {
		if it.Kind == messages.RowUser {
			return items[i:], true
		}
	}
	return nil, false
}
