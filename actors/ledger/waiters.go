package ledger

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxWaitsPerEnrollment bounds what a worker that keeps hanging up can leave behind.
const maxWaitsPerEnrollment = 4

// waiter is a worker's long poll of its inbox.
type waiter struct {
	*messages.AwaitInbox
	stopTimer messages.Cancel
}

func (l *ledger) await(b *persistence.Batch, request *messages.AwaitInbox) {
	rules := l.rulesOn(b)
	if err := rules.Await(request); err != nil {
		request.Refuse(err)
		return
	}
	news := rules.HasNews(request)
	l.followUp(b)
	l.Commit(b)
	if news {
		request.Answer(struct{}{})
		return
	}
	own := slices.DeleteFunc(slices.Clone(l.waiting), func(w *waiter) bool { return w.Enrollment != request.Enrollment })
	if len(own) == maxWaitsPerEnrollment {
		l.endWait(own[0])
	}
	w := &waiter{AwaitInbox: request}
	w.stopTimer = l.After(request.Wait, func() { l.endWait(w) })
	l.waiting = append(l.waiting, w)
}

func (l *ledger) answerWaiters() {
	rules := l.rulesOn(l.Batch())
	for _, w := range slices.Clone(l.waiting) {
		if rules.HasNews(w.AwaitInbox) {
			l.endWait(w)
		}
	}
}

func (l *ledger) endWait(w *waiter) {
	w.stopTimer()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *waiter) bool { return other == w })
	w.Answer(struct{}{})
}

// Stop ends every wait, because waits are not kept over a restart.
func (l *ledger) Stop() {
	for _, w := range l.waiting {
		w.Answer(struct{}{})
	}
}
