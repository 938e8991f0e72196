// Package ledger holds the ledger actor.
package ledger

import "github.com/pippa-runtime/pippa/actors/kit"

type ledger struct{ *kit.Self }

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &ledger{self} }

func (*ledger) Start() {}

func (*ledger) Receive(any) {}
