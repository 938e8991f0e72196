package ledger_test

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestDecisionsAreCountedAndTheShareOfUsefulWakesOutlastsARestart(t *testing.T) {
	r := newRig(t)
	r.finished("Fix the redirect")
	r.answer(on(r.wake(), messages.ActionDefer))
	r.answer(on(r.wake(), messages.ActionClose))
	must(r, &messages.Decide{Decisions: []messages.Decision{{Item: r.add("Write the notes"), Action: "Abandon", Reason: "Not needed."}}})

	for _, action := range []string{"defer", "close", "abandon"} {
		if got := testutil.ToFloat64(r.metrics.Decisions.WithLabelValues(action)); got != 1 {
			t.Errorf("%s was counted %v times, want 1", action, got)
		}
	}
	for _, when := range []string{"before", "after"} {
		if got := testutil.ToFloat64(r.metrics.ChangedShare); got != 0.5 {
			t.Errorf("%s a restart, the share of wakes that changed anything is %v, want 0.5", when, got)
		}
		r.boot()
	}
}

// A sound store need not file an ended item under what it needed.
func TestAReopenedItemFollowsItsNeedsAgain(t *testing.T) {
	r := newRig(t)
	abandon := func(id messages.ItemID) {
		must(r, &messages.Decide{Decisions: []messages.Decision{{Item: id, Action: messages.ActionAbandon, Reason: "Not needed."}}})
	}
	parser := r.add("Write the parser")
	user := r.add("Use the parser", parser)
	abandon(user)
	b := r.store.Batch()
	persistence.Dependencies.Delete(b, parser, user)
	if err := b.Commit(); err != nil {
		t.Fatal(err)
	}

	must(r, &messages.ReopenItem{Item: user})
	abandon(parser)
	r.wantOwed(user, messages.CauseStranded, 0)
}
