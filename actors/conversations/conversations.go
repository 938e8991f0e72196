// Package conversations holds the conversations actor.
package conversations

import "github.com/pippa-runtime/pippa/actors/kit"

type conversations struct{ *kit.Self }

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &conversations{self} }

func (*conversations) Start() {}

func (*conversations) Receive(any) {}
