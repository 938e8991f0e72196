package cooptx

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (t tx) Verification(item messages.ItemID, id messages.VerificationID) (messages.Verification, bool) {
	return persistence.Verifications.Get(t, item, id)
}

func (t tx) StartedLandings() []messages.Verification {
	// A project has at most one.
	const maxProjects = 1000
	return slices.Collect(persistence.StartedLandings.Scan(t, persistence.Range{Limit: maxProjects}))
}

func (t tx) PutVerification(v messages.Verification) { persistence.Verifications.Put(t.Batch, v) }
func (t tx) PutLeftover(c messages.Checkout)         { persistence.Leftovers.Put(t.Batch, c) }
