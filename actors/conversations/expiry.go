package conversations

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// A backlog goes in small commits, so that it never holds up the disk for long.
	expiriesPerSweep = 200
	backlogPause     = time.Second
	longestSweepGap  = time.Hour
)

// expiries are quiet runs of one conversation that are older than keep_output.
type expiries []messages.Expiry

// sweep sends each conversation its runs that have expired, and sleeps until more can have.
func (r *router) sweep() {
	if r.cancelSweep != nil {
		r.cancelSweep()
	}
	keep := r.Settings().KeepOutput.Std()
	expired := persistence.Range{Through: persistence.Key{r.Now().Add(-keep)}, Limit: expiriesPerSweep}
	due, found := map[messages.ConversationID]expiries{}, 0
	for expiry := range persistence.Expiries.Scan(r.Store, expired) {
		due[expiry.Conversation] = append(due[expiry.Conversation], expiry)
		found++
	}
	for _, id := range slices.Sorted(maps.Keys(due)) {
		r.child(id).Send(due[id])
	}
	pause := min(max(keep/10, backlogPause), longestSweepGap)
	if found == expiriesPerSweep {
		pause = backlogPause
	}
	r.cancelSweep = r.After(pause, r.sweep)
}

// expire replaces the text of the runs' rows and turns with a line that says it expired.
func (c *jobConversation) expire(due expiries) {
	gone := "(This output expired after " + c.Settings().KeepOutput.String() + ".)"
	b := c.Batch()
	for _, expiry := range due {
		run, found := persistence.Runs.Get(b, expiry.Run)
		// Until the run is done, Master Chief's actor may be writing it.
		if !found || run.State != messages.RunDone {
			continue
		}
		span := persistence.Range{Prefix: persistence.Key{c.head.ID}, From: persistence.Key{expiry.First}, Through: persistence.Key{expiry.Last}}
		for row := range persistence.Rows.Scan(c.Store, span) {
			if row.Run == run.ID && row.Origin != messages.FromOwner {
				row.Text, row.Expired = gone, true
				persistence.Rows.Put(b, row)
			}
		}
		if turn, hasTurn := persistence.Turns.Get(b, messages.TurnID(run.ID)); hasTurn && turn.State.Ended() {
			turn.Text, turn.Reply = gone, gone
			persistence.Turns.Put(b, turn)
		}
		run.Expired = true
		persistence.Runs.Put(b, run)
		persistence.Expiries.Delete(b, expiry.At, expiry.Run)
	}
	c.history = nil
	c.Commit(b)
}
