package persistence

import (
	"fmt"
	"slices"
)

// MasterChiefWriter is the name under which Master Chief's conversation writes.
// Every other actor writes under its kind.
const MasterChiefWriter = "master-chief"

// writers names who may write a table. Each table is declared with its own.
type writers []string

var (
	byMasterChief  = writers{MasterChiefWriter}
	byConversation = writers{"conversation", MasterChiefWriter}
	// byRouter is the parent of the conversations.
	byRouter    = writers{"conversations"}
	byScheduler = writers{"scheduler"}
	byLedger    = writers{"ledger"}
	byCourier   = writers{"courier"}
	// byNoActor is for what the store or an edge keeps for itself.
	byNoActor writers
	// byAnyWriter is for the bookkeeping that goes with writing any other table.
	byAnyWriter = slices.Concat(byConversation, byRouter, byScheduler, byLedger, byCourier)
)

// BatchBy starts a batch for an actor. Writing a table that does not name that actor is a bug, and panics.
func (s *Store) BatchBy(actor string) *Batch {
	b := s.Batch()
	b.actor = actor
	return b
}

func (t *table) checkWriter(b *Batch) {
	if b.actor != "" && !slices.Contains(t.writers, b.actor) {
		panic(fmt.Errorf("persistence: the %s actor may not write %s, whose writers are %v", b.actor, t.space, t.writers))
	}
}
