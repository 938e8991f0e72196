package talk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// leastRoom is left for a turn's messages, however small the window.
	leastRoom = 400
	// stubBytes is what is left of a step that was cut to make a long tool loop fit.
	stubBytes = 150
	// pictureTurns is how many turns after its own a picture is shown in.
	pictureTurns = 3
)

// replay compares a request for an answer with the rows that it must be made from.
type replay struct {
	*turn
	request messages.ModelRequest
	// room is the fewest tokens that the system message and the tools can have left.
	room int
	// asked is the turn's own request.
	asked *item
	// crowded means that the turn's own rows may not fit.
	crowded bool
	// shown lists the user rows and reports that were sent, oldest first, each with its message.
	shown []shownItem
	// tokens is the most that the messages can be estimated at, without their pictures.
	tokens int
}

type shownItem struct {
	*item
	in messages.ModelMessage
}

func (t *turn) ownRequest() *item {
	if t.Origin == messages.FromWake {
		return plainItem(t.opening, t.Text)
	}
	return requestItem(storedRow{Row: t.opening}, t.settings.Zone, t.model.ContextTokens)
}

// ownTokens is the most that the turn's own rows can take.
func (t *turn) ownTokens() int {
	asked := t.ownRequest()
	return asked.mostTokens() + len(asked.pictures)*pictureTokens + mostTokens(t.steps)
}

func (t *turn) judgeReplay(request messages.ModelRequest) {
	_, frame := frameTokens(request)
	r := replay{turn: t, request: request, room: max(t.promptLimit()-frame, leastRoom), asked: t.ownRequest()}
	r.crowded = t.ownTokens() > r.room

	var want dialogue
	want.add(t.history)
	want.endTurn()
	setAside := 0
	if unanswered := want.last(messages.SpeakerUser); unanswered != nil && t.Origin == messages.FromWake {
		// A wake's message opens with its own words.
		setAside = unanswered.mostTokens()
		want.dropLast()
	}
	want.put(messages.SpeakerUser, r.asked)
	opensAt := len(want.messages) - 1
	want.add(t.steps)

	from := len(want.messages) - len(request.Messages)
	if from < 0 || from > opensAt {
		t.fail(ReplayIsTrue, "sent %d messages; its rows make %d, of which %d are its own", len(request.Messages), len(want.messages), len(want.messages)-opensAt)
		return
	}
	leftOut, holds := r.compare(want.messages[from:])
	if !holds {
		return
	}
	next := cmp.Or(leftOut, newestExchange(want.messages[:from]))
	if next > 0 && request.Estimate+setAside+next <= min(t.promptLimit(), t.firstWindow) {
		t.fail(ReplayIsTrue, "left out rows of %d tokens, and its request has only %d of %d", next, request.Estimate, t.promptLimit())
	}
	r.judgeCallIDs()
	r.judgeSize(frame, r.judgePictures())
	t.judgeCondensing(request, r.room)
}

// newestExchange is the most tokens that the last request of these messages can take, with all that follows it.
func newestExchange(dialogue []*message) (tokens int) {
	for _, earlier := range slices.Backward(dialogue) {
		if earlier.speaker == messages.SpeakerUser {
			return tokens + earlier.texts[len(earlier.texts)-1].mostTokens()
		}
		tokens += earlier.mostTokens()
	}
	return 0
}

// compare reports whether each message holds its rows. The first may lack its oldest, and leftOut is then the size of the next.
func (r *replay) compare(want []*message) (leftOut int, holds bool) {
	for i, got := range r.request.Messages {
		texts := want[i].texts
		lacking, problem := r.find(got.Text, texts)
		switch {
		case got.Speaker != want[i].speaker || i == 0 && got.Speaker != messages.SpeakerUser:
			problem = "is the " + string(got.Speaker) + "'s"
		case lacking > 0 && (i > 0 || lacking == len(texts)):
			problem = fmt.Sprintf("lacks the %s row %d", texts[lacking-1].Kind, texts[lacking-1].Seq)
		case lacking > 0:
			leftOut = texts[lacking-1].mostTokens()
		}
		problem = cmp.Or(problem, r.compareParts(got, want[i]))
		if problem != "" {
			r.fail(ReplayIsTrue, "sent a request whose message %d %s: %.200q", i+1, problem, got.Text)
			return 0, false
		}
		r.tokens += mostTokens(texts[lacking:]) + mostTokens(want[i].calls)
		if got.Speaker == messages.SpeakerUser {
			for _, it := range texts[lacking:] {
				r.shown = append(r.shown, shownItem{it, got})
			}
		}
	}
	return leftOut, true
}

// mayBeCut is true of a row that takes much of the room, and of the steps of a turn that overflows it.
func (r *replay) mayBeCut(it *item) bool {
	switch {
	case it.Kind == messages.RowReport:
		return false
	case r.crowded && it.Seq > r.opening.Seq:
		return it.most > stubBytes
	case it.Kind == messages.RowUser || it.Kind == messages.RowAssistant:
		return it.most > r.room*bytesPerToken*2/3
	default:
		return it.most > r.room*bytesPerToken/3
	}
}

// find looks for rows in a message's text, from the newest, and returns how many of the oldest it lacks.
func (r *replay) find(text string, items []*item) (lacking int, problem string) {
	rest, least, most, withdrawn, exact := text, 0, 0, 0, true
	for lacking = len(items); lacking > 0; lacking-- {
		it := items[lacking-1]
		marks := it.marks
		if r.mayBeCut(it) {
			marks = []string{head(marks[0]), tail(marks[len(marks)-1])}
		}
		before, found := cutMarks(rest, marks)
		if !found {
			break
		}
		rest, least, most = before, least+it.least, most+it.most+len("\n\n")+len(it.pictures)*stubBytes
		exact = exact && !r.mayBeCut(it) && len(it.pictures) == 0
		if it.withdrawn {
			withdrawn++
		}
	}
	switch {
	case len(text) > most, exact && rest != "":
		problem = "holds more than its rows"
	case len(text) < least && !strings.Contains(text, cutMark):
		problem = "was cut, and does not say so"
	case strings.Count(text, unfinishedMark) > withdrawn:
		problem = "withdraws a request that was answered"
	}
	return lacking, problem
}

// cutMarks returns what comes before the last place where a text has all the marks in order.
func cutMarks(text string, marks []string) (string, bool) {
	for _, mark := range slices.Backward(marks) {
		at := len(text) - len(mark)
		if !strings.HasSuffix(text, mark) {
			at = strings.LastIndex(text, mark)
		}
		if at < 0 {
			return "", false
		}
		text = text[:at]
	}
	return text, true
}

// compareParts covers what a message has besides its text.
func (r *replay) compareParts(got messages.ModelMessage, want *message) string {
	// What a job's run was handed is kept only for that run.
	kept := r.Conversation.Kind() != messages.KindJob || want.first.Seq > r.opening.Seq
	switch {
	case len(got.Calls) != len(want.calls):
		return fmt.Sprintf("has %d tool calls for %d rows", len(got.Calls), len(want.calls))
	case kept && string(got.Thinking) != want.first.Thinking:
		return "does not return the reasoning that came with it"
	case got.Speaker == messages.SpeakerTool && got.Failed != want.first.Failed:
		return "is wrong about whether its tool failed"
	}
	for i, call := range got.Calls {
		row := want.calls[i]
		replaced := r.mayBeCut(row) && strings.Contains(call.Arguments, cutMark) && json.Valid([]byte(call.Arguments))
		if call.Name != row.Tool || !strings.HasPrefix(call.ID, row.CallID) || call.Arguments != row.Text && !replaced {
			return fmt.Sprintf("has another call than row %d", row.Seq)
		}
	}
	return ""
}

func (r *replay) judgeCallIDs() {
	used := map[string]bool{"": true}
	for _, sent := range r.request.Messages {
		for _, call := range sent.Calls {
			if used[call.ID] {
				r.fail(ReplayIsTrue, "sent a call whose id, %q, is empty or repeated", call.ID)
			}
			used[call.ID] = true
		}
	}
}

// judgePictures returns how many the request has.
func (r *replay) judgePictures() (sent int) {
	for _, message := range r.request.Messages {
		sent += len(message.Pictures)
	}
	age, accounted := 0, 0
	for _, it := range slices.Backward(r.shown) {
		shown := 0
		for shown < len(it.pictures) && hasPicture(it.in, it.pictures[shown]) {
			shown++
		}
		accounted += shown
		switch left := len(it.pictures) - shown; {
		case shown > 0 && age > pictureTurns:
			r.fail(ReplayIsTrue, "showed a picture of row %d, which is %d turns old", it.Seq, age)
		case left == 0:
		case !strings.Contains(it.in.Text, fmt.Sprintf("%d of this message's %d pictures", left, len(it.pictures))):
			r.fail(ReplayIsTrue, "left out %d pictures of row %d, and did not say so", left, it.Seq)
		case r.hasRoomForPicture(age, shown, sent):
			r.fail(ReplayIsTrue, "left out a picture of row %d, and had room for it", it.Seq)
		}
		if it.Kind == messages.RowUser {
			age++
		}
	}
	if accounted != sent || sent > messages.MaxAttachments {
		r.fail(ReplayIsTrue, "sent %d pictures, of which %d are with their rows", sent, accounted)
	}
	return sent
}

func hasPicture(message messages.ModelMessage, picture messages.Picture) bool {
	return slices.ContainsFunc(message.Pictures, func(shown messages.Picture) bool { return shown.Path == picture.Path })
}

func (r *replay) hasRoomForPicture(age, shown, sent int) bool {
	if age == 0 {
		return shown == 0 || r.asked.mostTokens()+(shown+1)*pictureTokens <= r.room*3/4
	}
	return age <= pictureTurns && sent < messages.MaxAttachments && r.request.Estimate+pictureTokens <= r.promptLimit()
}

func (r *replay) judgeSize(frame, pictures int) {
	r.judgeEstimate(r.request, frame+r.tokens+pictures*pictureTokens)
	limit := max(r.promptLimit(), frame+leastRoom)
	for _, it := range r.shown {
		// A note on pictures is counted before it is written, and again after.
		limit += min(len(it.pictures), 1) * stubBytes / bytesPerToken
	}
	for _, sent := range r.request.Messages {
		// A repeated id grows once the request has been fitted.
		limit += 2 * len(sent.Calls)
	}
	if r.request.Estimate > limit && (len(r.shown) > 1 || !r.isCutToTheLeast(pictures)) {
		r.fail(FitsWindow, "sent %d tokens, and the window leaves %d", r.request.Estimate, limit)
	}
}

// isCutToTheLeast reports whether a request of the turn's own rows has nothing more that it could give up.
func (r *replay) isCutToTheLeast(pictures int) bool {
	long := func(call messages.ToolCall) bool { return len(call.Arguments) > stubBytes }
	return pictures <= max(r.room/pictureTokens+1, 1) && len(r.request.Messages[0].Text) <= max(r.promptLimit(), leastRoom)*bytesPerToken &&
		!slices.ContainsFunc(r.request.Messages[1:], func(step messages.ModelMessage) bool {
			return len(step.Text) > stubBytes || slices.ContainsFunc(step.Calls, long)
		})
}

// frameTokens bounds the estimate of a request's system message, tools and schema.
func frameTokens(request messages.ModelRequest) (least, most int) {
	size := len(request.System) + len(request.Schema)
	for _, tool := range request.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return size / bytesPerToken, size/bytesPerToken + 8 + 24*len(request.Tools)
}

// judgeEstimate holds what the budget reserves to a token for every three bytes.
func (t *turn) judgeEstimate(request messages.ModelRequest, most int) {
	least, _ := frameTokens(request)
	for _, sent := range request.Messages {
		least += len(sent.Text)/bytesPerToken + len(sent.Pictures)*pictureTokens
		for _, call := range sent.Calls {
			least += len(call.Arguments) / bytesPerToken
		}
	}
	if request.Estimate < least || request.Estimate > most {
		t.fail(FitsWindow, "estimated a request for its %s at %d tokens, and it has %d to %d", request.Purpose, request.Estimate, least, most)
	}
}

// judgeBareRequest is for a summary or a second ask, which has no tools and few messages.
func (t *turn) judgeBareRequest(request messages.ModelRequest) {
	// The engine's own words need this much, however small the window.
	const leastLimit = 1000
	_, most := frameTokens(request)
	for _, sent := range request.Messages {
		most += len(sent.Text)/bytesPerToken + 6
	}
	t.judgeEstimate(request, most)
	if request.Estimate > max(t.promptLimit(), leastLimit) || len(request.Tools) > 0 {
		t.fail(FitsWindow, "sent %d tokens and %d tools for its %s, and the window leaves %d", request.Estimate, len(request.Tools), request.Purpose, t.promptLimit())
	}
}

func (t *turn) judgeSecondAsk(request messages.ModelRequest) {
	t.judgeBareRequest(request)
	if len(request.Messages) != 3 || !strings.HasPrefix(request.Messages[0].Text, head(t.Text)) || !strings.HasSuffix(request.Messages[1].Text, tail(t.answer)) {
		t.fail(ReplayIsTrue, "asked for a receipt without its task and its answer")
	}
}
