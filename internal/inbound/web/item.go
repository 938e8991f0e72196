package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// readHistory is more than is shown, because progress reports fold.
	readHistory  = 300
	relatedItems = 8
)

type itemPage struct {
	heading
	Item    itemCard
	History []historyEntry
	// Checks are the verifications, newest first.
	Checks []shownCheck
	// Closing is the event whose evidence closed the item.
	Closing         *messages.CoopEvent
	Needs, NeededBy []namedItem
	// Workers are the sessions that could be given the item.
	Workers []messages.Enrollment
	Actions []coop.Action
	// Source is what a close by the owner would quote.
	Source *quotable
	Form   itemForm
	Stall  messages.Stall
	// Whole is set when nothing was left out, at the owner's request. Cut is set when something was.
	Whole, Cut, BodyCut bool
}

func (s *site) loadItem(r *http.Request, store persistence.Reader) (itemPage, error) {
	item, found := persistence.Items.Get(store, r.PathValue("id"))
	if !found {
		return itemPage{}, messages.NotFound.Errorf("There is no Coop item called %q.", brief(r.PathValue("id")))
	}
	loaded := itemPage{heading: heading{item.Title, tabCoop}, Whole: r.URL.Query().Has("all"), Stall: s.stall(store), Form: s.itemForm(store)}
	read := readHistory
	if loaded.Whole {
		read = view.MaxItemHistory
	}
	detail := view.CoopDetail(store, item, read)
	loaded.Item, loaded.History, loaded.Source = cardOf(store, detail, loaded.Stall), itemHistory(detail), sourceOf(detail)
	loaded.Workers = s.takers(store, detail)
	loaded.Actions = coop.ActionsOn(detail, len(loaded.Workers) > 0)
	loaded.Checks = checksOf(detail.Verifications, loaded.Whole)
	loaded.relate(store)
	for _, event := range detail.Events {
		switch {
		case event.Action == messages.DeedReopen || event.Action == messages.DeedReturn:
			loaded.Closing = nil
		case event.Evidence != nil && item.State.Ended():
			loaded.Closing = &event
		}
	}
	if !loaded.Whole {
		loaded.abridge()
	}
	return loaded, nil
}

// takers leaves out the holder, and any session that the ledger would refuse.
func (s *site) takers(store persistence.Reader, item messages.ItemDetail) []messages.Enrollment {
	var able []messages.Enrollment
	for session := range persistence.EnrollmentsBySession.Scan(store, persistence.Range{}) {
		holds := item.Binding != nil && item.Binding.Enrollment == session.ID
		if !holds && !session.Exited && (item.Project == "" || s.Settings().Projects[item.Project].Admits(session.Worker)) {
			able = append(able, session)
		}
	}
	return able[:min(len(able), 2*listedWorkers)]
}

func (p *itemPage) relate(store persistence.Reader) {
	for _, id := range p.Item.Needs {
		p.Needs = append(p.Needs, named(persistence.Items.MustGet(store, id)))
	}
	for need := range persistence.Dependencies.Scan(store, persistence.Range{Prefix: persistence.Key{p.Item.ID}, Limit: messages.MaxItemNeeds}) {
		p.NeededBy = append(p.NeededBy, named(persistence.Items.MustGet(store, need.By)))
	}
}

func (p *itemPage) abridge() {
	p.History, p.Cut = abridge(p.History)
	p.Item.Body, p.BodyCut = clip(p.Item.Body, excerptBytes)
	report := excerpt(p.Item.Report.Text)
	p.Cut = p.Cut || p.BodyCut || p.Item.Abridged || report != p.Item.Report.Text || max(len(p.Needs), len(p.NeededBy)) > relatedItems ||
		len(p.Checks) < len(p.Item.Verifications) || slices.ContainsFunc(p.Checks, func(check shownCheck) bool { return check.Cut })
	p.Item.Report.Text = report
	p.Needs, p.NeededBy = p.Needs[:min(len(p.Needs), relatedItems)], p.NeededBy[:min(len(p.NeededBy), relatedItems)]
}

// Cause is why a decision is owed, if one is.
func (p itemPage) Cause() messages.Cause {
	if p.Item.Obligation == nil {
		return ""
	}
	return p.Item.Obligation.Cause
}

// Returnable reports whether there is finished work to send back.
func (p itemPage) Returnable() bool {
	return p.Item.State == messages.ItemDone || p.Item.Binding != nil && p.Item.Report.Kind == messages.WorkFinal
}

// Passed is the verification on which a project's item can be closed as done, if there is one.
func (p itemPage) Passed() *messages.Verification {
	if v := p.Item.NewestVerification(); v != nil && v.Passed() && v.Landing == "" {
		return v
	}
	return nil
}

// Overridable reports whether only an override can close the item as done.
func (p itemPage) Overridable() bool {
	cause := p.Cause()
	return p.Item.Project != "" && p.Item.Report.Commit != "" && p.Passed() == nil && cause != messages.CauseLanding && cause != messages.CauseProtected
}

// quotable is the start of a reply or report.
type quotable struct {
	ID    messages.SourceID
	Who   string
	Quote string
}

// sourceOf picks the newest text that evidence may quote: the present attempt's final report, or else a reply.
func sourceOf(item messages.ItemDetail) *quotable {
	opening := func(id messages.SourceID, by messages.Sender, text string) *quotable {
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		line, _, _ = strings.Cut(line, "\r")
		line, _ = clip(line, briefBytes)
		return &quotable{id, actorName(by), line}
	}
	for _, report := range slices.Backward(item.Reports) {
		if hold := item.Binding; hold != nil && report.Kind == messages.WorkFinal && report.Binding == hold.ID && report.Revision == hold.Revision {
			return opening(report.ID, report.Worker, report.Text)
		}
	}
	if last := len(item.Replies) - 1; last >= 0 {
		return opening(item.Replies[last].ID, item.Replies[last].Author, item.Replies[last].Text)
	}
	return nil
}
