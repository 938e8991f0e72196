package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// longestBackoff is the most that the courier waits between two attempts of its own accord.
	longestBackoff = 5 * time.Minute
	// soonEnough leaves out deadlines that few scenarios would reach, since each is looked at in every audit.
	soonEnough = time.Hour
)

// expectOfTurn says what must follow from a turn's new state.
func (c *Checker) expectOfTurn(t *turn) {
	if t.State == messages.TurnRunning {
		limit := cmp.Or(t.Timeout, c.settings().TurnTimeout, messages.DefaultTurnTimeout).Std()
		c.within(limit, t.ended, "turn %s is still running, past its timeout", t.ID)
	} else if channel, viaChannel := t.Doorway.Channel(); viaChannel {
		c.expectMessage(func(n messages.Notice) bool {
			return n.Kind == messages.NoticeAnswer && n.Turn == t.ID && n.Channel == channel
		}, "the answer to turn "+string(t.ID))
	}
}

func (t *turn) ended() bool { return t.State.Ended() }

func (c *Checker) expectOfApproval(approval messages.Approval) {
	if _, viaChannel := c.turns[approval.Turn].Doorway.Channel(); viaChannel {
		c.expectMessage(func(n messages.Notice) bool { return n.Attention == approval.ID }, "the request for "+string(approval.ID))
	}
}

func (c *Checker) expectMessage(is func(messages.Notice) bool, what string) {
	from := len(c.notices)
	c.within(0, func() bool { return slices.ContainsFunc(c.notices[from:], is) }, "%s is not in the outbox", what)
}

// expectOfRun says what must follow from a run's new state.
func (c *Checker) expectOfRun(r *run) {
	switch r.State {
	case messages.RunWaiting:
		c.within(0, func() bool {
			return r.State != messages.RunWaiting || c.running() >= c.settings().MaxConcurrentRuns
		}, "%s of %s waits, and there is room for it", r.ID, r.Job)
	case messages.RunRunning:
		// A prompt's turn has a deadline of its own, and a precheck or a watch a timeout of its own.
		if r.job.Command != "" && r.job.Precheck+r.job.Watch == "" {
			c.within(r.job.TimeLimit().Std(), func() bool { return r.State != messages.RunRunning }, "%s of %s is still running, past its timeout", r.ID, r.Job)
		}
	case messages.RunDone:
		if !c.setAside[string(r.ID)] {
			c.expectNotification(r)
			c.expectExpiry(r)
		}
	case messages.RunReporting, messages.RunSkipped, messages.RunMissed:
	}
}

func (c *Checker) running() int {
	count := 0
	for _, live := range c.liveRuns {
		if live.State == messages.RunRunning {
			count++
		}
	}
	return count
}

// expectNotification wants the job's own message, unless the run was folded into something that the owner has had.
func (c *Checker) expectNotification(r *run) {
	channel, wanted := r.job.Notify.Channel()
	switch r.job.NotifyOn {
	case messages.OnActionable:
		wanted = wanted && actionable(r.Status)
	case messages.OnResults, "":
		wanted = wanted && !slices.Contains([]messages.Status{"noop", "skipped", "empty"}, r.Status)
	case messages.OnAlways:
	}
	if !wanted || !r.RetryAt.IsZero() || r.Failure == messages.FailBudget || r.told > 0 && !r.Telling.MadeRow() {
		return
	}
	c.within(0, func() bool { return slices.Contains(r.notified, channel) }, "%s of %s has sent nothing by %s", r.ID, r.Job, channel)
}

func (c *Checker) expectExpiry(r *run) {
	keep := c.settings().KeepOutput.Std()
	if keep > soonEnough || actionable(r.Status) || r.FirstSeq == 0 || !isGood(r.Status) {
		return
	}
	c.within(keep+keep/10, func() bool {
		return r.Expired || c.kernel.Now().Sub(r.EndedAt) < c.settings().KeepOutput.Std()
	}, "the output of %s is still kept", r.ID)
}

// expectAttempt wants a channel with a message in its queue to be tried.
func (c *Checker) expectAttempt(message *delivery) {
	channel := message.Notice.Channel
	if c.settings().Channels.QuietHours != nil {
		return
	}
	attempts := c.attempts[channel]
	c.within(longestBackoff, func() bool { return message.Ended() || message.removed || c.attempts[channel] > attempts }, "%s waits, and nothing was tried by %s", message.ID, channel)
}
