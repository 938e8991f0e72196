package check

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// draftNews is what really happened in a run's queue.
type draftNews int

const (
	unread draftNews = iota
	noNews
	newDrafts
	// perhapsNews is a change that may have fallen on either side of a snapshot.
	perhapsNews
)

// drafts is what has happened in a job's queue since two snapshots were last compared.
type drafts struct {
	// seen means that the node has a snapshot of the queue to compare with.
	seen bool
	// owed is a draft that the job's own work made, and stirred any change at all.
	owed, stirred bool
	// uncompared means that a run since then could not compare its two.
	uncompared bool
	// backlog is a change between runs. It is no news, unless the next run cannot read the queue before its work.
	backlog bool
}

// DraftChanged notes a new or revised draft, and the run that made it, if one did.
func (c *Checker) DraftChanged(queue string, by messages.RunID) {
	maker := c.runs[by]
	for _, watcher := range c.jobOrder {
		if watcher.Queue != queue {
			continue
		}
		live := slices.ContainsFunc(c.liveRuns, func(r *run) bool { return r.Job == watcher.ID })
		watcher.stirred = watcher.stirred || live || watcher.uncompared
		watcher.backlog = true
		if maker != nil && maker.Job == watcher.ID && maker.State.Live() && maker.job.Queue == queue && watcher.seen {
			watcher.owed = true
		}
	}
}

func (c *Checker) settleDrafts(ended *run) draftNews {
	watcher, compared := c.jobs[ended.Job], ended.Queue != nil && ended.Queue.Compared()
	if ended.job.Queue == "" || !compared {
		if watcher != nil && ended.State != messages.RunSkipped && ended.State != messages.RunMissed {
			watcher.uncompared = true
			watcher.stirred = watcher.stirred || watcher.backlog && ended.Queue != nil && ended.Queue.Before.Error != ""
		}
		return unread
	}
	if watcher == nil || watcher.Queue != ended.job.Queue || watcher.born > ended.born {
		return perhapsNews
	}
	was := watcher.drafts
	// A change during the run may have come after its last snapshot.
	watcher.drafts = drafts{seen: was.seen, backlog: was.stirred}
	switch {
	case was.owed && !actionable(ended.Status):
		c.Fail(TrueOutcome, "%s of %s ended %s, and its job's new drafts were never announced", ended.ID, ended.Job, ended.Status)
		return perhapsNews
	case was.owed:
		return newDrafts
	case was.stirred:
		return perhapsNews
	default:
		return noNews
	}
}
