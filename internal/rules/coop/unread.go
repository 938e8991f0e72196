package coop

import (
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// sendReply passes the owner's reply to a worker that is at work. It stays unread until the worker accepts the binding again.
func (l Ledger) sendReply(item messages.Item, reply messages.SourceID) {
	// The reply has answered the owner's line about the item, and no review can act on it.
	if cause := orZero(l.Tx.ObligationOf(item.ID)).Cause; cause == messages.CauseCheckFailed || cause == messages.CauseProtected {
		l.sendBack(&item, "The owner has replied. Do what the reply asks, commit, and report final again.")
	}
	binding, bound := l.Tx.Binding(item.BindingID)
	if !bound || !l.atWork(item) {
		return
	}
	binding.Unread = &messages.Unread{Replies: append(binding.UnreadReplies(), reply)}
	l.Tx.PutBinding(binding)
	if last, sent := l.Tx.Envelope(binding.Envelope); sent && last.State != messages.EnvelopeAccepted && last.State != messages.EnvelopeWithdrawn {
		return
	}
	l.dispatch(item, binding)
	envelope := must(l.Tx.Envelope(must(l.Tx.Binding(binding.ID)).Envelope))
	envelope.Reply = reply
	l.Tx.PutEnvelope(envelope)
}

// atWork is false while a blocked or final report is the worker's last word.
func (l Ledger) atWork(item messages.Item) bool {
	if must(l.Tx.ObligationOf(item.ID)).Report == "" {
		return true
	}
	return l.Tx.Detail(item, 1).Reports[0].Kind == messages.WorkProgress
}

// markRead also takes back a result that the worker reported before it read the replies, unless the owner has closed on it.
func (l Ledger) markRead(binding *messages.Binding) {
	if binding.Unread == nil {
		return
	}
	binding.Unread = nil
	if obligation := must(l.Tx.ObligationOf(binding.Item)); obligation.Report != "" && obligation.Cause != messages.CauseLanding {
		binding.Reworking = true
		l.setObligation(binding.Item, messages.CauseSilence, "")
	}
	l.Tx.PutBinding(*binding)
}

// checkUpToDate keeps a wake from closing as done what does not answer the owner's last words.
func (b *decisionBatch) checkUpToDate(item messages.Item) error {
	switch binding := orZero(b.Tx.Binding(item.BindingID)); {
	case b.run == nil:
	case binding.Unread != nil:
		return messages.Conflict.Errorf("the worker of %s has not read the owner's %s; defer, or park if it lasts", item.ID, wordlist.Commas(binding.UnreadReplies()))
	case binding.Reworking:
		return messages.Conflict.Errorf("%s went back to its worker, who has not reported final since", item.ID)
	}
	return nil
}
