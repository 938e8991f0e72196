package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	// patience is how long a client waits before it tries an unreachable node again.
	patience    = 20 * time.Second
	repeatAfter = time.Minute
)

// insist sends a request until the node gives a real answer, as a careful client does.
func insist[T any](w *World, to messages.Address, request func() messages.Request[T], accepted func(T)) {
	w.unanswered++
	var try func()
	try = func() {
		sent := request()
		machine.Request(w.node, to, sent, func(value T, err error) {
			refusal := messages.RefusalOf(err)
			if refusal == messages.Unavailable {
				w.kernel.Outside(w.node.NextTry(patience), try)
				return
			}
			w.unanswered--
			if err != nil {
				w.refused(err)
				return
			}
			w.check.Accepted(sent, value)
			if accepted != nil {
				accepted(value)
			}
		})
	}
	try()
}

func (w *World) refused(err error) {
	w.kernel.Record("refused", err.Error())
	w.tally.Add("refused." + string(messages.RefusalOf(err)))
}

// look reads the store, as the owner does on a page. It does nothing while the node is down.
func (w *World) look(read func(persistence.Reader)) {
	if w.node.Reachable() {
		read(w.node.Store())
	}
}

func (w *World) act(cue script.Cue) {
	switch {
	case cue.Fault != "":
		w.inject(cue.Step)
	case cue.Settings != nil:
		w.struck(script.ConfigEdit)
		w.check.Disturbed(0)
		w.node.Reconfigure(cue.Settings)
	case cue.Request != nil:
		w.request(cue.Request)
	case cue.Say != "":
		w.say(cue)
	case cue.Ask != nil:
		w.ask(cue)
	case cue.Report != nil:
		w.report(cue)
	case cue.Ack != "":
		w.acknowledge(cue.Ack)
	case cue.Snooze != 0:
		w.snooze(cue.Snooze)
	case cue.Mistakes:
		w.makeMistakes()
	case cue.Outbox != "":
		w.mendOutbox(cue.Outbox)
	case cue.Reopen:
		w.reopen()
	case cue.Approve != "":
		w.approve(cue.Approve)
	case cue.Cancel != "":
		w.cancel(cue.Cancel)
	case cue.Draft != "":
		w.draft(cue.Draft, "d"+w.next(), "")
	default:
		w.actOnJobs(cue)
		w.actOnCoop(cue)
		w.actAsRecorded(cue)
	}
}

// perhapsTwice sends now and, if the step says so, again with the same id.
func (w *World) perhapsTwice(cue script.Cue, send func()) {
	send()
	if cue.Twice {
		w.kernel.Outside(repeatAfter, func() {
			w.struck(script.RepeatedRequest)
			send()
		})
	}
}

func (w *World) say(cue script.Cue) {
	spec := messages.TurnSpec{
		ID: messages.Owner.Scope(w.next()), Conversation: cmp.Or(cue.In, messages.Master),
		Sender: messages.Owner, Origin: messages.FromOwner, Text: padded(numbered(cue.Say, cue.Number), cue.Tokens),
		Doorway: &messages.Doorway{Source: cmp.Or(cue.Via, messages.ViaCLI)}, Attachments: w.attach(cue.Attach),
	}
	w.check.Spoke(spec.ID, true)
	wait := w.whims.IntN(2) == 0
	w.perhapsTwice(cue, func() {
		insist(w, messages.Conversations,
			func() messages.Request[messages.Turn] { return &messages.SubmitTurn{Spec: spec, Wait: wait} },
			func(turn messages.Turn) { w.check.TurnAcknowledged(spec.ID, turn) })
	})
}

func (w *World) ask(cue script.Cue) {
	caller := messages.Caller{Name: cue.Ask.App, Role: messages.RoleApp, SpeaksForOwner: cue.Ask.SpeaksForOwner}
	ask := messages.Ask{
		ID: w.next(), Text: numbered(cue.Ask.Text, cue.Number), Automated: cue.Ask.Automated, Conversation: cue.Ask.Conversation,
	}
	id := caller.Name.Scope(ask.ID)
	w.check.Spoke(id, caller.SpeaksForOwner && !ask.Automated)
	w.perhapsTwice(cue, func() {
		insist(w, messages.Conversations,
			func() messages.Request[messages.Turn] { return &messages.SubmitAsk{Caller: caller, Ask: ask} },
			func(turn messages.Turn) { w.check.TurnAcknowledged(id, turn) })
	})
}

func (w *World) report(cue script.Cue) {
	sent := cue.Report
	outcome := messages.Outcome{
		ID: w.next(), Name: numbered(sent.Name, cue.Number), Status: sent.Status, Summary: numbered(sent.Summary, cue.Number), Key: sent.Key,
	}
	source, acknowledged := sent.App.Source(outcome.Name), false
	w.check.ReportSent(source, sent.Status)
	w.perhapsTwice(cue, func() {
		insist(w, messages.Conversations,
			func() messages.Request[messages.Posted] {
				return &messages.PostReport{Sender: sent.App, Outcome: outcome}
			},
			func(messages.Posted) {
				if !acknowledged {
					acknowledged = true
					w.check.ReportAcknowledged(source, sent.Status)
				}
			})
	})
}

func (w *World) dismiss(id messages.AttentionID) {
	insist(w, messages.Conversations, func() messages.Request[messages.Need] { return &messages.Acknowledge{ID: id} }, nil)
}

func (w *World) acknowledge(which script.Acked) {
	w.look(func(store persistence.Reader) {
		if which == script.AckAll {
			insist(w, messages.Conversations, func() messages.Request[int] { return &messages.AcknowledgeAll{} }, nil)
		} else if item, found := persistence.First(persistence.OpenAttention.Scan(store, persistence.Range{Limit: 1})); found {
			w.dismiss(item.ID)
		}
	})
}

func (w *World) approve(answer script.Approval) {
	always := answer == script.ApproveAlways
	w.look(func(store persistence.Reader) {
		for _, waiting := range slices.Collect(persistence.Approvals.Scan(store, persistence.Range{})) {
			if answer == script.Decline {
				w.dismiss(waiting.ID)
				continue
			}
			w.check.Approved(waiting.ID, always)
			insist(w, messages.Conversations,
				func() messages.Request[messages.Need] { return &messages.Approve{ID: waiting.ID, Always: always} }, nil)
		}
	})
}

func (w *World) cancel(conversation messages.ConversationID) {
	w.look(func(store persistence.Reader) {
		if turn, live := persistence.First(persistence.LiveTurns.Scan(store, persistence.Under(conversation))); live {
			insist(w, messages.Conversations,
				func() messages.Request[messages.Turn] {
					return &messages.CancelTurn{Conversation: conversation, ID: turn.ID}
				}, nil)
		}
	})
}
