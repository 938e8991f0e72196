// Package scheduler holds the scheduler actor.
package scheduler

import "github.com/pippa-runtime/pippa/actors/kit"

type scheduler struct{ *kit.Self }

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &scheduler{self} }

func (*scheduler) Start() {}

func (*scheduler) Receive(any) {}
