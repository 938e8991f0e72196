// Package actors starts Pippa's supervision tree. The node and the simulator
// both call it, each with its own [kit.Env].
package actors

import (
	"github.com/pippa-runtime/pippa/actors/chiefrunner"
	"github.com/pippa-runtime/pippa/actors/conversations"
	"github.com/pippa-runtime/pippa/actors/courier"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/actors/ledger"
	"github.com/pippa-runtime/pippa/actors/scheduler"
	"github.com/pippa-runtime/pippa/internal/rules/admission"
	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

// Start runs every long-lived actor. Each picks up what the store says is pending.
func Start(env kit.Env) *kit.System {
	return kit.Start(env,
		kit.Service{Address: messages.Conversations, New: conversations.New},
		kit.Service{Address: messages.Scheduler, New: scheduler.New},
		kit.Service{Address: messages.Ledger, New: ledger.New},
		kit.Service{Address: messages.ChiefRunner, New: chiefrunner.New},
		kit.Service{Address: messages.Courier, New: courier.New},
	)
}

// DefaultRules are the rules that the node runs by.
func DefaultRules() kit.Rules {
	return kit.Rules{
		Admit:            admission.Admit,
		Gate:             outcome.Gate,
		Line:             attention.Line,
		Fold:             attention.Fold,
		DefaultAuthority: messages.AllActions(),
		FruitlessReviews: coop.FruitlessReviews,
	}
}
