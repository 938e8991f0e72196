package persistence

import "github.com/pippa-runtime/pippa/messages"

// What Master Chief needs to follow an attention item after it has opened.
var (
	// DueAttention lists by time the items that wait for one: to come back from a snooze, or to end.
	DueAttention = newIndex(Attention, "due", func(a messages.Attention) (Key, bool) {
		return Key{a.DueAt()}, a.State.Live() && !a.DueAt().IsZero()
	})
	// SnoozedAttention lists snoozed items by id.
	SnoozedAttention = newIndex(Attention, "snoozed", func(a messages.Attention) (Key, bool) {
		return nil, a.State == messages.AttentionSnoozed
	})
	// ClosedAttention lists the items that have ended, by when they did.
	ClosedAttention = newIndex(Attention, "closed", func(a messages.Attention) (Key, bool) {
		return Key{a.UpdatedAt}, !a.State.Live()
	})
	// ReopenableAttention lists acknowledged items whose cause is not known to have gone,
	// by source and then whether they hold a failure.
	ReopenableAttention = newIndex(Attention, "reopenable", func(a messages.Attention) (Key, bool) {
		return Key{a.Source, a.HoldsFailure()}, a.State == messages.AttentionAcknowledged && !a.Standalone && a.GoneAt.IsZero()
	})
	// SharedAttention lists the live items that jobs share.
	SharedAttention = newIndex(Attention, "shared", func(a messages.Attention) (Key, bool) { return nil, a.State.Live() && a.Shared })
	// HeldBackAttention lists the live items that opened in a storm.
	HeldBackAttention = newIndex(Attention, "held", func(a messages.Attention) (Key, bool) { return nil, a.State.Live() && a.HeldBack })
	// FailureLines lists by age the live items that have a line about a job's failed or blocked outcome.
	FailureLines = newIndex(Attention, "failure", func(a messages.Attention) (Key, bool) {
		return Key{a.CreatedAt}, a.State.Live() && a.Job != "" && a.Seq != 0 && a.Status.Failure()
	})
	// MentionedAttention lists by id the open items that the daily mention covers.
	MentionedAttention = newIndex(Attention, "mentioned", func(a messages.Attention) (Key, bool) {
		return nil, a.State == messages.AttentionOpen && a.Mentioned()
	})

	// Flaps is keyed by source.
	Flaps = newTable("flaps", byMasterChief, func(f messages.Flaps) Key { return Key{f.Source} })
)

// HasLiveAttention reports whether the source has an open or snoozed item.
func HasLiveAttention(r Reader, source messages.Source) bool {
	return OpenAttentionBySource.Count(r, Range{Prefix: Key{source}, Limit: 1}) > 0
}

// AwaitsRecovery reports whether the source has a live item, or an acknowledged one whose cause has not gone.
func AwaitsRecovery(r Reader, source messages.Source) bool {
	return HasLiveAttention(r, source) || ReopenableAttention.Count(r, Range{Prefix: Key{source}, Limit: 1}) > 0
}
