// Package chiefrunner holds the chiefrunner actor.
package chiefrunner

import "github.com/pippa-runtime/pippa/actors/kit"

type chiefrunner struct{ *kit.Self }

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &chiefrunner{self} }

func (*chiefrunner) Start() {}

func (*chiefrunner) Receive(any) {}
