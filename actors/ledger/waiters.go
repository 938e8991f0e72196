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
	c := l.clerk(b)
	if _, err := c.Visit(request.Worker, request.Enrollment); err != nil {
		request.Refuse(err)
		return
	}
	news := c.HasNews(request.Enrollment, request.OrReady)
	l.Commit(b)
	if news {
		request.Answer(struct{}{})
		return
	}
	own := slices.DeleteFunc(slices.Clone(l.waiting), func(w *waiter) bool { return w.Enrollment != request.Enrollment })
	if len(own) == maxWaitsPerEnrollment {
		l.dismiss(own[0])
	}
	w := &waiter{AwaitInbox: request}
	w.stopTimer = l.After(request.Wait, func() { l.dismiss(w) })
	l.waiting = append(l.waiting, w)
}

func (l *ledger) answerWaiters() {
	c := l.clerk(l.Batch())
	for _, w := range slices.Clone(l.waiting) {
		if c.HasNews(w.Enrollment, w.OrReady) {
			l.dismiss(w)
		}
	}
}

func (l *ledger) dismiss(w *waiter) {
	w.stopTimer()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *waiter) bool { return other == w })
	w.Answer(struct{}{})
}

// Stop ends every wait, because the next life will know nothing of them.
func (l *ledger) Stop() {
	for _, w := range l.waiting {
		w.Answer(struct{}{})
	}
}
