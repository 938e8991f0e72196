package persistence

import "github.com/pippa-runtime/pippa/messages"

// What the engine has found of projects' items, and what it has yet to do with git.
var (
	// Verifications is keyed by item and id.
	Verifications = newTable("coop_verification", byLedger, func(v messages.Verification) Key { return Key{v.Item, v.ID} })
	// UnfinishedVerifications lists them in the order of work: a landing that has started, other landings, and then checks.
	UnfinishedVerifications = newIndex(Verifications, "unfinished", func(v messages.Verification) (Key, bool) {
		return Key{v.Landing != messages.LandingStarted, v.Landing == "", v.ID}, v.Unfinished()
	})
	// StartedLandings lists those for which git may be moving a branch.
	StartedLandings = newIndex(Verifications, "started", func(v messages.Verification) (Key, bool) {
		return nil, v.Landing == messages.LandingStarted
	})
	// Leftovers is keyed by branch, and holds the checkouts of ended holds until they are removed.
	Leftovers = newTable("coop_leftover", byLedger, func(c messages.Checkout) Key { return Key{c.Branch} })
)
