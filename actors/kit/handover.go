package kit

import (
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Taker is an [Actor] that takes hand-overs: those pending when it starts, in
// order, and then each as it comes. An actor that is not a Taker gets them
// through Receive, to pass on.
type Taker interface {
	Inbox() messages.Inbox
	// Take adds its writes to the batch that removes the hand-over, which is committed on return.
	Take(b *persistence.Batch, handover messages.Handover)
}

const (
	maxHandoverPanics = 3

	setAsideSource messages.Source = "engine:set-aside"
)

func (h *shell) takePending() {
	taker, ok := h.inner.(Taker)
	if !ok {
		return
	}
	inbox := taker.Inbox()
	pending := persistence.Handovers.Scan(h.self.Store, persistence.Under(inbox.To, inbox.Conversation))
	for _, handover := range slices.Collect(pending) {
		h.receiveHandover(handover)
	}
}

func (h *shell) receiveHandover(posted messages.Handover) {
	taker, ok := h.inner.(Taker)
	if !ok {
		h.inner.Receive(posted)
		return
	}
	if !persistence.Handovers.Has(h.self.Store, posted.To, posted.Conversation, posted.Serial) {
		return
	}
	defer func() {
		if raised := recover(); raised != nil {
			if storeFailure(raised) == nil {
				h.self.countPanic(posted, fmt.Sprint(raised))
			}
			panic(raised)
		}
	}()
	b := h.self.Batch()
	persistence.Handovers.Delete(b, posted.To, posted.Conversation, posted.Serial)
	taker.Take(b, posted)
	h.self.Commit(b)
}

// countPanic counts a panic against a hand-over, and sets it aside at the third so
// that it cannot hold up those behind it.
func (s *Self) countPanic(posted messages.Handover, reason string) {
	handover, pending := persistence.Handovers.Get(s.Store, posted.To, posted.Conversation, posted.Serial)
	if !pending {
		return
	}
	b := s.Batch()
	handover.Panics++
	if handover.Panics < maxHandoverPanics {
		persistence.Handovers.Put(b, handover)
		s.Commit(b)
		return
	}
	id := "aside-" + s.Random()
	persistence.Handovers.Delete(b, handover.To, handover.Conversation, handover.Serial)
	persistence.SetAside.Put(b, messages.SetAside{ID: id, Reason: reason, Handover: handover})
	finishRunOf(b, handover)
	if handover.Report == nil || handover.Report.Source != setAsideSource {
		b.Hand(messages.Report{
			Source: setAsideSource, Name: "Pippa", Status: messages.Failed, Link: "/", Push: true,
			Summary: fmt.Sprintf("Work for the %s actor crashed it three times and was set aside as %s; "+
				"pippa export shows it.", s.kind, id),
		}.Handover())
	}
	s.Commit(b)
}

// finishRunOf sees to the run, if any, that a hand-over was carrying when it was
// set aside. A review needs no such help: the ledger's tick ends one whose wake
// is nowhere to be found.
func finishRunOf(b *persistence.Batch, handover messages.Handover) {
	var id messages.RunID
	switch result := handover.Result; {
	case result != nil && result.Report != nil:
		// Master Chief can still tell the outcome, and then finishes the run.
		b.Hand(result.Report.Handover())
	case result != nil && result.Recovery != nil:
		b.Hand(result.Recovery.Handover())
	case result != nil:
		id = result.Run
	case handover.Report != nil:
		id = handover.Report.Run
	case handover.Recovery != nil:
		id = handover.Recovery.Run
	}
	if run, found := persistence.Runs.Get(b, id); found && run.State == messages.RunReporting {
		run.State = messages.RunDone
		persistence.Runs.Put(b, run)
	}
}
