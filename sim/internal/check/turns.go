package check

import (
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/check/talk"
)

// SetAsideIsTold is the invariant that a hand-over is set aside at its third panic, and takes no outcome with it.
const SetAsideIsTold Invariant = "set-aside-is-told"

func (c *Checker) newTalk() *talk.Judge {
	return talk.New(talk.Run{
		Kernel: c.kernel, Settings: c.settings,
		SteadySince: func() time.Duration { return c.steadySince },
		// Each life but the last ended in an upset.
		Panicked: func() bool { return c.upsets >= c.lives },
		Fail:     func(invariant talk.Invariant, detail string) { c.Fail(Invariant(invariant), "%s", detail) },
	})
}

// Streamed notes text that the node passed to its subscribers.
func (c *Checker) Streamed(text messages.Text) { c.Talk.Heard(text) }

// NotDrained is for a node that was asked to stop, has no mail and no call, and does not say that it has drained.
func (c *Checker) NotDrained() {
	if len(c.liveTurns)+len(c.liveRuns) == 0 && c.liveReview == nil {
		c.Fail(DrainsBeforeStop, "nothing is under way, and the actors do not say that they have drained")
	}
}

func (c *Checker) checkSetAsides(changes []messages.Change, handed []messages.Handover) {
	const source, panics = "engine:set-aside", 3
	for _, change := range changes {
		aside, is := change.Record.(messages.SetAside)
		if !is || change.Deleted {
			continue
		}
		isNotice := func(h messages.Handover) bool { return h.Report != nil && h.Report.Source == source }
		passesOn := func(h messages.Handover) bool { return h.Recovery != nil || h.Report != nil && !isNotice(h) }
		result := aside.Handover.Result
		_, pending := c.handovers[aside.Handover.Serial]
		switch {
		case pending || aside.Handover.Panics != panics || aside.Reason == "":
			c.Fail(SetAsideIsTold, "%s was set aside after %d panics, and is still pending: %t", aside.ID, aside.Handover.Panics, pending)
		case slices.ContainsFunc(handed, isNotice) == isNotice(aside.Handover):
			c.Fail(SetAsideIsTold, "the owner must be told of %s, unless it is such a notice itself", aside.ID)
		case slices.ContainsFunc(handed, passesOn) != (result != nil && (result.Report != nil || result.Recovery != nil)):
			c.Fail(SetAsideIsTold, "Master Chief must be handed the outcome that %s carried, if any, and no other", aside.ID)
		}
	}
}
