package coop

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// claimHeadStart is how long ready work is left to a session that claims, while another waits to be assigned some.
	claimHeadStart = 30 * time.Second
	// goneAfter is how long a session that claims may go unseen: the longest wait on an inbox, and [seenAtStep].
	goneAfter = 6 * time.Minute
	// maxIdleConsidered bounds the cost of sessions that never left.
	maxIdleConsidered = 100
)

// UpdateOffers runs after every change. Ready items that an idle worker may take
// get an "unassigned" obligation, but only as many as one review takes, the
// most urgent first, so the cost does not grow with the backlog. It reports whether any item is ready.
func (l Ledger) UpdateOffers() (anyReady bool) {
	stale := l.Tx.Offers()
	var idle []messages.Enrollment
	// Each poll leaves a deleted entry in the sessions' index, so it is read only when there is work to offer.
	anyReady = len(firstOf(l.Tx.ReadyItems(), 1)) > 0
	if anyReady {
		idle = l.idleSessions()
	}
	if len(idle) > 0 {
		room := messages.MaxReviewObligations
		for item := range l.Tx.ReadyItems() {
			delay, wanted := l.offerDelay(item, idle)
			obligation, owed := l.Tx.ObligationOf(item.ID)
			if !wanted || obligation.Parked {
				continue
			}
			if !owed {
				obligation = l.setObligation(item.ID, messages.CauseUnassigned, "")
			}
			if !owed && delay > 0 {
				l.postpone(obligation, delay)
			}
			stale = slices.DeleteFunc(stale, func(offer messages.Obligation) bool { return offer.ID == obligation.ID })
			room--
			if room == 0 {
				break
			}
		}
	}
	for _, offer := range stale {
		l.Tx.DropObligation(offer.ID)
	}
	return anyReady
}

// offerDelay keeps a wake from racing a claim. With only sessions that claim, it
// is long enough that one which was killed has come to count as gone.
func (l Ledger) offerDelay(item messages.Item, idle []messages.Enrollment) (delay time.Duration, wanted bool) {
	var claims, waits bool
	for _, enrollment := range idle {
		if l.mayTake(enrollment.Worker, item) {
			claims, waits = claims || enrollment.Claims, waits || !enrollment.Claims
		}
	}
	switch {
	case claims && waits:
		return claimHeadStart, true
	case claims:
		return goneAfter, true
	}
	return 0, waits
}

func (l Ledger) idleSessions() []messages.Enrollment {
	var idle []messages.Enrollment
	for enrollment := range l.Tx.Enrollments() {
		if !enrollment.Idle() || len(idle) == maxIdleConsidered {
			break
		}
		idle = append(idle, enrollment)
	}
	return slices.DeleteFunc(idle, func(enrollment messages.Enrollment) bool { return !l.present(enrollment) })
}

// present reports whether a session's worker is still there, as far as the ledger can tell.
func (l Ledger) present(enrollment messages.Enrollment) bool {
	gone := enrollment.Claims && enrollment.Idle() && l.Now.Sub(enrollment.SeenAt) >= goneAfter
	return !enrollment.Retired && !enrollment.Exited && !gone
}

// dueForReview lists the longest due first, except that offers change places among themselves by priority.
func (l Ledger) dueForReview() []messages.Obligation {
	due := firstOf(l.Tx.Due(l.Now), 2*messages.MaxReviewObligations)
	offers := slices.DeleteFunc(slices.Clone(due), func(o messages.Obligation) bool { return o.Cause != messages.CauseUnassigned })
	rank := func(o messages.Obligation) int { return must(l.Tx.Item(o.Item)).Priority.Rank() }
	slices.SortStableFunc(offers, func(a, b messages.Obligation) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range due {
		if due[i].Cause == messages.CauseUnassigned {
			due[i], offers = offers[0], offers[1:]
		}
	}
	return due
}

func firstOf[T any](all iter.Seq[T], most int) []T {
	var first []T
	for one := range all {
		first = append(first, one)
		if len(first) == most {
			break
		}
	}
	return first
}
