// Package courier holds the courier actor.
package courier

import "github.com/pippa-runtime/pippa/actors/kit"

type courier struct{ *kit.Self }

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &courier{self} }

func (*courier) Start() {}

func (*courier) Receive(any) {}
