package coop

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// What a review may hold. At about three bytes a token it takes half of the
// window, which leaves room for the system prompt, tools and the answer.
const (
	maxBriefBytes      = 96 << 10
	tokensPerDecision  = 160
	maxShownSessions   = 25
	bytesPerSession    = 1000
	shownHistory       = 3
	shownTaskReplies   = 5
	shownTodoReplies   = 50
	fullTextBytes      = 2000
	leastTextBytes     = 100
	lesserTextsPerFull = 5
)

// ReviewFacts is the JSON object that ends a wake's message.
type ReviewFacts struct {
	Run         messages.ReviewID     `json:"run_id"`
	Now         time.Time             `json:"now"`
	Authority   []messages.Action     `json:"authority"`
	LastFailure string                `json:"last_failure,omitempty"`
	Enrollments []messages.Enrollment `json:"enrollments"`
	Obligations []Owed                `json:"obligations"`
}

// Owed is one obligation of a review.
type Owed struct {
	ID    messages.ObligationID `json:"id"`
	Cause messages.Cause        `json:"cause"`
	// Reviews counts the earlier ones in a row that settled nothing.
	Reviews int                 `json:"earlier_reviews,omitempty"`
	Item    messages.ItemDetail `json:"item"`
}

// ReadReview returns the facts in a wake's message, as a scripted Coop chief needs them.
func ReadReview(message string) (ReviewFacts, error) {
	var facts ReviewFacts
	start := strings.LastIndex(message, reviewOpen)
	if start < 0 {
		return facts, errors.New("the message holds no review")
	}
	object, _, _ := strings.Cut(message[start+len(reviewOpen):], reviewClose)
	err := json.Unmarshal([]byte(object), &facts)
	return facts, err
}

// buildWakeMessage gives the run as many due obligations as fit the model, and returns the
// wake's message. The rest stay due, for the run that follows at once.
func (l Ledger) buildWakeMessage(run *messages.Review, model messages.Model, lastFailure string) string {
	room, most := min(model.ContextTokens*3/2, maxBriefBytes), messages.MaxReviewObligations
	if model.MaxOutputTokens > 0 {
		most = min(most, max(1, model.MaxOutputTokens/tokensPerDecision))
	}
	facts := ReviewFacts{
		Run: run.ID, Now: l.Now.Truncate(time.Second), Authority: usableActions(l.Tx.Role()),
		LastFailure: cut(lastFailure, max(room/10, maxFaultBytes)),
		Enrollments: l.someEnrollments(min(max(room/bytesPerSession, 1), maxShownSessions)),
	}
	var text string
	for _, obligation := range l.dueForReview() {
		item := must(l.Tx.Item(obligation.Item))
		first := len(run.Obligations) == 0
		longer := l.withObligation(facts, item, obligation, fullTextBytes)
		next := wakeText(l.Settings.Owner, longer)
		for size := fullTextBytes / 2; first && len(next) > room && size >= leastTextBytes; size /= 2 {
			longer = l.withObligation(facts, item, obligation, size)
			next = wakeText(l.Settings.Owner, longer)
		}
		if !first && len(next) > room {
			break
		}
		facts, text = longer, next
		run.Obligations = append(run.Obligations, l.snapshot(item, obligation))
		if len(run.Obligations) == most {
			break
		}
	}
	return text
}

func (l Ledger) someEnrollments(limit int) []messages.Enrollment {
	shown := []messages.Enrollment{}
	for enrollment := range l.Tx.Enrollments() {
		if l.present(enrollment) {
			shown = append(shown, enrollment)
		}
		if len(shown) == limit {
			break
		}
	}
	return shown
}

// withObligation returns the facts with one more obligation, and the enrollment that holds its item.
func (l Ledger) withObligation(facts ReviewFacts, item messages.Item, obligation messages.Obligation, size int) ReviewFacts {
	owed := Owed{ID: obligation.ID, Cause: obligation.Cause, Item: l.abridge(item, obligation, size)}
	if obligation.Facts == factsOf(l.snapshot(item, obligation)) {
		owed.Reviews = obligation.Fruitless
	}
	facts.Obligations = append(slices.Clip(facts.Obligations), owed)
	if binding := owed.Item.Binding; binding != nil &&
		!slices.ContainsFunc(facts.Enrollments, func(e messages.Enrollment) bool { return e.ID == binding.Enrollment }) {
		holder := must(l.Tx.Enrollment(binding.Enrollment))
		facts.Enrollments = append(slices.Clip(facts.Enrollments), holder)
	}
	return facts
}

// abridge is the item as the API shows it, less what a decision does not need.
// The body, the report that matters and the newest reply get size bytes each.
func (l Ledger) abridge(item messages.Item, obligation messages.Obligation, size int) messages.ItemDetail {
	lesser := size / lesserTextsPerFull
	detail := l.Tx.Detail(item, shownHistory)
	detail.Item = messages.Item{
		ID: item.ID, Kind: item.Kind, Title: cut(item.Title, max(lesser, leastTextBytes)), Body: cut(item.Body, size),
		State: item.State, Revision: item.Revision, Needs: item.Needs, Hindrance: item.Hindrance,
		Take: item.Take, Releases: item.Releases, Priority: item.Priority.Unusual(),
	}
	detail.Session = ""
	detail.Obligation, detail.Project, detail.Verifications = nil, item.Project, l.shownVerification(item, size)

	isCause := func(report messages.WorkReport) bool { return report.ID == obligation.Report }
	if report, found := l.Tx.Report(item.ID, obligation.Report); found && !slices.ContainsFunc(detail.Reports, isCause) {
		detail.Reports[0] = report
	}
	for i, report := range detail.Reports {
		limit := lesser
		if isCause(report) || obligation.Report == "" && i == len(detail.Reports)-1 {
			limit = size
		}
		report.Item, report.Text, report.At = "", cut(report.Text, limit), report.At.Truncate(time.Second)
		detail.Reports[i] = report
	}
	for i, event := range detail.Events {
		detail.Events[i] = messages.CoopEvent{
			Actor: event.Actor, Action: event.Action, Reason: cut(event.Reason, lesser), At: event.At.Truncate(time.Second),
		}
	}
	detail.Replies = l.newestReplies(item, size)
	return detail
}

func (l Ledger) newestReplies(item messages.Item, size int) []messages.ItemReply {
	most := shownTaskReplies
	if item.Kind == messages.ItemTodo {
		most = shownTodoReplies
	}
	replies, limit := []messages.ItemReply{}, size
	for reply := range l.Tx.Replies(item.ID) {
		reply.Item, reply.Text, reply.At = "", cut(reply.Text, limit), reply.At.Truncate(time.Second)
		replies = append(replies, reply)
		if len(replies) == most {
			break
		}
		limit = size / lesserTextsPerFull
	}
	slices.Reverse(replies)
	return replies
}

// cut keeps a text's head and its tail, where a result usually is.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2], "") + " …(cut)… " + strings.ToValidUTF8(text[len(text)-limit/2:], "")
}
