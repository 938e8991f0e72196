package persistence

import "github.com/pippa-runtime/pippa/messages"

var (
	// Handovers is keyed by actor, conversation and serial. New ones go through [Batch.Hand].
	Handovers = newTable("handover", byAnyWriter, func(h messages.Handover) Key {
		return Key{h.To, h.Conversation, h.Serial}
	})

	// SetAside holds hand-overs that kept crashing their receiver, by id.
	SetAside = newTable("set_aside", byAnyWriter, func(s messages.SetAside) Key { return Key{s.ID} })

	// Keys is keyed by name.
	Keys = newTable("key", byNoActor, func(k messages.Key) Key { return Key{k.Name} })

	// SpentCodes holds the sign-in codes that were used and have not yet expired, by hash.
	SpentCodes = newTable("spent_code", byNoActor, func(c messages.SpentCode) Key { return Key{c.Hash} })
)
