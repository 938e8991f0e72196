package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// An item's page shows this much of its history until the owner asks for all of it.
const (
	historyEntries = 40
	historyBytes   = 12 << 10
)

type itemPage struct {
	heading
	Item    messages.ItemDetail
	History []historyEntry
	// Closing is the event whose evidence closed the item.
	Closing *messages.CoopEvent
	Workers []messages.Enrollment
	Actions []coop.Action
	// Whole is set when nothing was left out, at the owner's request. Cut is set when something was.
	Whole, Cut, BodyCut bool
}

// historyEntry is a reply, a report or an event.
type historyEntry struct {
	ID   string
	At   time.Time
	Who  messages.Sender
	What string
	Text string
	// Quotable is set for replies and reports, which evidence may quote.
	Quotable bool
}

// Opening is the start of the text, to offer as a quote.
func (h historyEntry) Opening() string {
	line, _, _ := strings.Cut(strings.TrimSpace(h.Text), "\n")
	line, _ = clip(line, briefBytes)
	return line
}

// Sources are the replies and reports that evidence could quote, newest first.
func (p itemPage) Sources() []historyEntry {
	sources := slices.DeleteFunc(slices.Clone(p.History), func(h historyEntry) bool { return !h.Quotable })
	slices.Reverse(sources)
	return sources
}

// Returnable reports whether there is finished work to send back.
func (p itemPage) Returnable() bool {
	return p.Item.State == messages.ItemDone || p.Item.Binding != nil && p.Item.Obligation != nil && p.Item.Obligation.Report != ""
}

// OtherWorkers are those that the item could be moved to.
func (p itemPage) OtherWorkers() []messages.Enrollment {
	return slices.DeleteFunc(slices.Clone(p.Workers), func(e messages.Enrollment) bool {
		return p.Item.State != messages.ItemHeld || e.Exited || p.Item.Binding != nil && e.ID == p.Item.Binding.Enrollment
	})
}

func loadItem(r *http.Request, store persistence.Reader) (itemPage, error) {
	item, found := persistence.Items.Get(store, r.PathValue("id"))
	if !found {
		return itemPage{}, messages.NotFound.Errorf("There is no Coop item called %q.", brief(r.PathValue("id")))
	}
	loaded := itemPage{heading: heading{item.Title, tabCoop}, Workers: workers(store), Whole: r.URL.Query().Has("all")}
	shown := historyEntries
	if loaded.Whole {
		shown = view.MaxItemHistory
	}
	loaded.Item = view.CoopDetail(store, item, shown)
	loaded.History, loaded.Actions = history(loaded.Item), coop.ActionsOn(loaded.Item, len(loaded.Workers) > 0)
	for _, event := range loaded.Item.Events {
		if event.Evidence != nil && item.State.Ended() {
			loaded.Closing = &event
		}
	}
	if !loaded.Whole {
		loaded.abridge()
	}
	return loaded, nil
}

// abridge keeps the newest part of the history.
func (p *itemPage) abridge() {
	p.Item.Body, p.BodyCut = clip(p.Item.Body, excerptBytes)
	p.Cut = p.BodyCut || p.Item.Abridged
	room := historyBytes
	for i := len(p.History) - 1; i >= 0; i-- {
		text := excerpt(p.History[i].Text)
		p.Cut = p.Cut || text != p.History[i].Text
		p.History[i].Text = text
		room -= len(text)
		if room < 0 || len(p.History)-i > historyEntries {
			p.History, p.Cut = p.History[i+1:], true
			return
		}
	}
}

func history(item messages.ItemDetail) []historyEntry {
	var all []historyEntry
	for _, event := range item.Events {
		// A reply or report stands for its own event.
		if event.Action != messages.DeedReply && event.Action != messages.DeedReport {
			all = append(all, historyEntry{string(event.ID), event.At, event.Actor, string(event.Action), event.Reason, false})
		}
	}
	for _, report := range item.Reports {
		all = append(all, historyEntry{string(report.ID), report.At, report.Worker, string(report.Kind), report.Text, true})
	}
	for _, reply := range item.Replies {
		all = append(all, historyEntry{string(reply.ID), reply.At, reply.Author, "reply", reply.Text, true})
	}
	slices.SortStableFunc(all, func(a, b historyEntry) int { return a.At.Compare(b.At) })
	return all
}
