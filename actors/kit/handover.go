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
	if handover.Report == nil || handover.Report.Source != setAsideSource {
		b.Hand(messages.Report{
			Source: setAsideSource, Name: "Pippa", Status: messages.Failed, Link: "/", Push: true,
			Summary: fmt.Sprintf("Work for the %s actor crashed it three times and was set aside as %s; "+
				"pippa export shows it.", s.kind, id),
		}.Handover())
	}
	s.Commit(b)
}
