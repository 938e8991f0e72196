package conversations

import (
	"cmp"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// A turn is told of the newest maxSentResults results, among a channel's newest maxSentSearched messages.
	maxSentResults  = 5
	maxSentSearched = 50
)

// takeSent quotes the results that the owner has seen in a chat since Master Chief's last
// turn, and the one that this turn replies to. A quiet result has no row here, so the model would not know it.
func (c *conversation) takeSent(spec messages.TurnSpec) string {
	model, routed := c.Settings().ModelFor(spec)
	if c.head.ID != messages.Master || !routed {
		return ""
	}
	// The store, and not the step's batch: all of this is other actors' writing.
	r := c.Store
	var runs []messages.RunID
	for _, sent := range c.newlySent(r) {
		c.head.LastResult = sent.ID
		if sent.Notice.Run != spec.Run {
			runs = append(runs, sent.Notice.Run)
		}
	}
	if spec.Run != "" {
		runs = append(runs, spec.Run)
	}
	var results []replay.SentResult
	for _, id := range runs {
		if run, found := persistence.Runs.Get(r, id); found {
			results = append(results, replay.SentResult{Run: run, Text: resultOf(r, run)})
		}
	}
	return replay.QuoteSent(results, c.Settings().Zone, model)
}

// newlySent is oldest first. It counts a send whose end is not known: the owner may be answering it already.
func (c *conversation) newlySent(r persistence.Reader) []messages.Delivery {
	var results []messages.Delivery
	for _, channel := range messages.AllChannels() {
		if !channel.Info().Listens || !c.Settings().Channels.Has(channel) {
			continue
		}
		// In the order that a message passes through them, so that none slips between two reads.
		for _, state := range []messages.DeliveryState{messages.DeliverySending, messages.DeliveryUncertain, messages.DeliverySent} {
			newest := persistence.Range{Prefix: persistence.Key{state, channel}, Reverse: true, Limit: maxSentSearched}
			if c.head.LastResult != "" {
				newest.After = persistence.Key{c.head.LastResult}
			}
			for sent := range persistence.DeliveriesByState.Scan(r, newest) {
				if sent.Notice.Kind == messages.NoticeResult {
					results = append(results, sent)
				}
			}
		}
	}
	slices.SortFunc(results, func(a, b messages.Delivery) int {
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
	results = slices.CompactFunc(results, func(a, b messages.Delivery) bool { return a.ID == b.ID })
	return results[max(len(results)-maxSentResults, 0):]
}

// resultOf reads a run's answer from the job's conversation, since the outbox drops a text once it is sent.
func resultOf(r persistence.Reader, run messages.Run) string {
	answer := persistence.Turns.GetOrZero(r, messages.TurnID(run.ID)).Reply
	if answer == "" {
		answer = persistence.Rows.GetOrZero(r, run.Job.Conversation(), run.LastSeq).Text
	}
	_, body := outcome.ReadReceipt(answer)
	return cmp.Or(body, run.Summary)
}
