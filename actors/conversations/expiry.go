package conversations

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// A backlog goes in small commits, so that it never holds up the disk for long.
	expiriesPerSweep = 200
	backlogPause     = time.Second
	longestSweepGap  = time.Hour
)

// expiries are runs of one conversation whose output has been kept long enough.
type expiries []messages.Expiry

func (r *router) sweep() { r.sweepFrom(nil) }

// sweepFrom sends each conversation its runs that have expired, and sleeps until more can have.
// Of the runs that needed the owner, it looks at those after one attention item.
func (r *router) sweepFrom(afterItem persistence.Key) {
	if r.cancelSweep != nil {
		r.cancelSweep()
	}
	keep, keepFailed := r.Settings().KeepOutput.Std(), r.Settings().KeepFailedOutput.Std()
	expired := slices.Collect(persistence.Expiries.Scan(r.Store,
		persistence.Range{Through: persistence.Key{r.Now().Add(-keep)}, Limit: expiriesPerSweep}))
	backlog := len(expired) == expiriesPerSweep
	if keepFailed > 0 {
		var failed expiries
		var more bool
		failed, afterItem, more = closedFailures(r.Store, afterItem, r.Now().Add(-keepFailed))
		expired, backlog, keep = append(expired, failed...), backlog || more, min(keep, keepFailed)
	}
	due := map[messages.ConversationID]expiries{}
	for _, expiry := range expired {
		due[expiry.Conversation] = append(due[expiry.Conversation], expiry)
	}
	for _, id := range slices.Sorted(maps.Keys(due)) {
		r.child(id).Send(due[id])
	}
	pause := min(max(keep/10, backlogPause), longestSweepGap)
	if backlog {
		pause = backlogPause
	}
	r.cancelSweep = r.After(pause, func() { r.sweepFrom(afterItem) })
}

// closedFailures goes from item to item, so that one that stays open costs the same for any number of runs.
// A run with no item has nothing to wait for. If there is more to look at, it returns where to go on.
func closedFailures(r persistence.Reader, afterItem persistence.Key, endedBy time.Time) (due expiries, next persistence.Key, more bool) {
	for range expiriesPerSweep {
		first, found := persistence.First(persistence.FailedOutputs.Scan(r, persistence.Range{After: afterItem, Limit: 1}))
		if !found {
			return due, nil, false
		}
		item := persistence.Key{first.Attention}
		if !persistence.Attention.GetOrZero(r, first.Attention).State.Live() {
			old := persistence.Range{Prefix: item, Through: persistence.Key{endedBy}, Limit: expiriesPerSweep - len(due)}
			for run := range persistence.FailedOutputs.Scan(r, old) {
				due = append(due, messages.Expiry{Conversation: run.Job.Conversation(), Run: run.ID, First: run.FirstSeq, Last: run.LastSeq})
			}
		}
		if len(due) == expiriesPerSweep {
			break
		}
		afterItem = item
	}
	return due, afterItem, true
}

// expire replaces the text of the runs' rows and turns with a line that says it expired.
func (c *jobConversation) expire(due expiries) {
	b := c.Batch()
	for _, expiry := range due {
		run, found := persistence.Runs.Get(b, expiry.Run)
		// Until the run is done, Master Chief's actor may be writing it.
		if !found || run.State != messages.RunDone {
			continue
		}
		keep := c.Settings().KeepOutput
		if run.Status.Actionable() {
			keep = c.Settings().KeepFailedOutput
		}
		gone := "(This output expired after " + keep.String() + ".)"
		span := persistence.Range{Prefix: persistence.Key{c.head.ID}, From: persistence.Key{expiry.First}, Through: persistence.Key{expiry.Last}}
		for row := range persistence.Rows.Scan(c.Store, span) {
			if row.Run == run.ID && row.Origin != messages.FromOwner {
				row.Text, row.Expired = gone, true
				persistence.ChangeRow(b, row)
			}
		}
		if turn, hasTurn := persistence.Turns.Get(b, messages.TurnID(run.ID)); hasTurn && turn.State.Ended() {
			turn.Text, turn.Reply = gone, gone
			persistence.Turns.Put(b, turn)
		}
		persistence.Runs.Put(b, outcome.Expire(run))
		persistence.Expiries.Delete(b, expiry.At, expiry.Run)
	}
	c.history = nil
	c.Commit(b)
}
