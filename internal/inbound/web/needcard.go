package web

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/answer"
	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A card in a list shows this much. The item's own page shows all of it.
const (
	cardBytes = 600
	cardParts = 5
	// cardMarkup is about how many bytes a card has besides its texts, and formMarkup how many an answer's form adds.
	cardMarkup = 1500
	formMarkup = 500
)

// need is an item, ready to show as a card.
type need struct {
	messages.Attention
	// Label is the status, or "reminder".
	Label string
	// Answerable is set when a run or a Coop item would take an answer, and AwaitsRun when that run is a later one.
	Answerable, AwaitsRun bool
	// Cut means that the card leaves out some text, causes or entries.
	Cut bool
	// Sharers counts the jobs of a shared item.
	Sharers int
	// Whole is set on the item's own page.
	Whole bool
	// weight is about how many bytes the card adds to a page.
	weight int
}

func newNeed(store persistence.Reader, item messages.Attention, settings *messages.Settings, whole bool) need {
	card := need{Attention: item.Filled(), Label: labelOf(item.Status, item.Reminder), Answerable: answer.Takes(item) && item.State.Live()}
	card.Sharers, card.Whole, card.weight = len(item.Causes), whole, cardMarkup
	if item.Job != "" {
		record := persistence.Jobs.GetOrZero(store, item.Job)
		fate := answer.Fate(record, false, settings.Zone)
		card.Answerable = card.Answerable && fate != messages.AnswerIsKept
		card.AwaitsRun = fate == messages.AnswerAwaitsRun
	}
	if len(card.Causes) < 2 && !card.Shared {
		card.Causes = nil
	}
	if !whole {
		card.Cut = len(card.Causes) > cardParts || len(card.Overflow) > cardParts
		card.Causes, card.Overflow = card.Causes[max(len(card.Causes)-cardParts, 0):], card.Overflow[:min(len(card.Overflow), cardParts)]
	}
	show := func(text string, limit int) string {
		if !whole && len(text) > limit {
			text, card.Cut = shorten(text, limit), true
		}
		card.weight += len(template.HTMLEscapeString(text))
		return messages.Printable(text)
	}
	card.Text, card.Causes, card.Overflow = show(card.Text, cardBytes), slices.Clone(card.Causes), slices.Clone(card.Overflow)
	for i, cause := range card.Causes {
		card.Causes[i].Text = show(cause.Words(), rowBytes)
	}
	for i, entry := range card.Overflow {
		card.Overflow[i].Text = show(entry.Words(), cardBytes)
	}
	card.weight += formMarkup * len(card.Overflow)
	if card.Answerable {
		card.weight += formMarkup
	}
	return card
}

func labelOf(status messages.Status, reminder bool) string {
	if reminder {
		return "reminder"
	}
	return string(status)
}

// answerForm answers an item, or one entry of it.
type answerForm struct {
	ID        messages.AttentionID
	Name      string
	AwaitsRun bool
}

// Form returns the form for an entry, or for the item if the number is 0. It is nil where nothing asks for an answer.
func (n need) Form(entry int, status messages.Status) *answerForm {
	if !n.Answerable || entry == 0 && len(n.Overflow) > 0 || status != messages.Question && status != messages.Blocked {
		return nil
	}
	return &answerForm{ID: n.ID.Entry(entry), Name: n.Name, AwaitsRun: n.AwaitsRun}
}

type needPage struct {
	heading
	Need need
	// Why is how it came to be as it is, a step a line.
	Why []string
}

func (s *site) loadNeed(r *http.Request, store persistence.Reader) (needPage, error) {
	item, found := persistence.Attention.Get(store, r.PathValue("id"))
	if !found {
		return needPage{}, messages.NotFound.Errorf("There is no item called %q.", brief(r.PathValue("id")))
	}
	return needPage{heading{item.Name, tabNeeds}, newNeed(store, item, s.Settings(), true), strings.Split(attention.Why(item.Filled(), s.Settings().Zone), "\n")}, nil
}
