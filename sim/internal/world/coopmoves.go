package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/check"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	usualSession = "main"
	// shownHistory is how many of an item's replies and reports the owner reads before deciding.
	shownHistory = 100
)

// makeMoves makes each move once the one before it has its answer.
func (w *World) makeMoves(moves []script.CoopMove) {
	if len(moves) == 0 {
		return
	}
	move, rest := &moves[0], moves[1:]
	if move.NextWake != nil {
		w.nextWakes = append(w.nextWakes, *move.NextWake)
		w.makeMoves(rest)
		return
	}
	again := func() { w.kernel.Outside(w.node.NextTry(patience), func() { w.makeMoves(moves) }) }
	if !w.node.Reachable() {
		again()
		return
	}
	request := move.Request()
	if !move.AsWritten {
		w.fillIn(w.node.Store(), request, move)
	}
	// A wait lasts while other moves are made.
	if _, waits := request.(*messages.AwaitInbox); waits {
		w.askLedger(request, func(err error) { w.judge(move, err) })
		w.makeMoves(rest)
		return
	}
	w.askLedger(request, func(err error) {
		if messages.RefusalOf(err) == messages.Unavailable {
			again()
			return
		}
		w.judge(move, err)
		w.kernel.Outside(0, func() { w.makeMoves(rest) })
	})
}

func (w *World) judge(move *script.CoopMove, err error) {
	said := fmt.Sprintf("%s: %v", messages.RefusalOf(err), err)
	switch {
	case move.Perhaps, messages.RefusalOf(err) == messages.Unavailable:
	case move.Refused == "" && err != nil:
		w.check.Fail(check.Expected, "line %d: the request was refused (%s)", move.Line, said)
	case move.Refused != "" && err == nil:
		w.check.Fail(check.Expected, "line %d: the request was accepted", move.Line)
	case !strings.Contains(said, move.Refused):
		w.check.Fail(check.Expected, "line %d: the refusal is %q", move.Line, said)
	}
}

func (w *World) askLedger(request any, done func(error)) {
	if claim, ok := request.(*messages.ClaimItem); ok && claim.Item != "" {
		w.check.ClaimsByName(claim.Item)
	}
	askFor[messages.Item](w, request, done)
	askFor[messages.ItemReply](w, request, done)
	askFor[messages.ReviewAsked](w, request, done)
	askFor[[]messages.CoopEvent](w, request, done)
	askFor[messages.Verification](w, request, done)
	askFor[messages.CoopRole](w, request, done)
	askFor[messages.Enrollment](w, request, done)
	askFor[messages.Binding](w, request, done)
	askFor[[]messages.Envelope](w, request, done)
	askFor[messages.WorkReport](w, request, done)
	askFor[messages.Wake](w, request, done)
	askFor[struct{}](w, request, done)
}

// askFor sends the request if its answer is a T.
func askFor[T any](w *World, request any, done func(error)) {
	if typed, ok := request.(messages.Request[T]); ok {
		machine.Request(w.node, messages.Ledger, typed, func(value T, err error) {
			if err == nil {
				w.check.Accepted(request, value)
			}
			done(err)
		})
	}
}

// fillIn adds to a request what its sender would have looked up.
func (w *World) fillIn(store persistence.Reader, request any, move *script.CoopMove) {
	session := func(worker messages.Sender, id *messages.EnrollmentID) {
		enrolled, _ := persistence.First(persistence.EnrollmentsBySession.Scan(store, persistence.Under(worker, usualSession)))
		*id = cmp.Or(*id, enrolled.ID)
	}
	switch r := request.(type) {
	case *messages.AddItem:
		r.By, r.Item.Body = cmp.Or(r.By, messages.Owner), padded(r.Item.Body, move.Tokens)
	case *messages.ReplyToItem:
		r.By, r.Text = cmp.Or(r.By, messages.Owner), padded(r.Text, move.Tokens)
	case *messages.Enroll:
		r.Session = padded(cmp.Or(r.Session, usualSession), move.Tokens)
	case *messages.TakeItem:
		r.Session = padded(r.Session, move.Tokens)
	case *messages.Leave:
		session(r.Worker, &r.Enrollment)
	case *messages.ClaimItem:
		session(r.Worker, &r.Enrollment)
	case *messages.FetchInbox:
		session(r.Worker, &r.Enrollment)
	case *messages.AwaitInbox:
		session(r.Worker, &r.Enrollment)
	case *messages.AcceptBinding:
		hold := persistence.Bindings.GetOrZero(store, r.Binding)
		r.Worker, r.Generation = cmp.Or(r.Worker, hold.Worker), cmp.Or(r.Generation, hold.Generation)
		r.Revision = cmp.Or(r.Revision, persistence.Items.GetOrZero(store, hold.Item).Revision)
	case *messages.ReportWork:
		hold := persistence.Bindings.GetOrZero(store, cmp.Or(r.Report.Binding, persistence.Items.GetOrZero(store, r.Item).BindingID))
		r.Worker, r.Report.Binding = cmp.Or(r.Worker, hold.Worker), hold.ID
		r.Report.Generation, r.Report.Text = cmp.Or(r.Report.Generation, hold.Generation), padded(r.Report.Text, move.Tokens)
		r.Report.Commit = w.commitAsWritten(r, move)
	case *messages.Decide:
		r.Decisions = slices.Clone(r.Decisions)
		for i, d := range r.Decisions {
			item := persistence.Items.GetOrZero(store, cmp.Or(d.Item, persistence.Obligations.GetOrZero(store, d.Obligation).Item))
			r.Decisions[i] = completed(d, view.CoopDetail(store, item, shownHistory))
		}
	}
}

// completed gives a decision the reason, hold, envelope and evidence that it leaves out.
func completed(d messages.Decision, item messages.ItemDetail) messages.Decision {
	d.Reason = cmp.Or(d.Reason, "That is best.")
	if item.Binding != nil {
		d.Binding, d.Generation = cmp.Or(d.Binding, item.Binding.ID), cmp.Or(d.Generation, item.Binding.Generation)
	}
	if item.Envelope != nil && d.Action == messages.ActionResend {
		d.Envelope = cmp.Or(d.Envelope, item.Envelope.ID)
	}
	if d.Action != messages.ActionClose || d.Override && d.Evidence == nil {
		return d
	}
	found := evidence(item)
	if d.Evidence != nil {
		found.Source, found.Quote = cmp.Or(d.Evidence.Source, found.Source), cmp.Or(d.Evidence.Quote, found.Quote)
		if d.Evidence.Checked != nil {
			found.Checked = d.Evidence.Checked
		}
		if d.Evidence.Answers != nil {
			found.Answers = d.Evidence.Answers
		}
	}
	d.Evidence = found
	return d
}
