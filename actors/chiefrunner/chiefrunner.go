// Package chiefrunner holds the actor that has Coop's due obligations
// reviewed. It keeps nothing: the ledger says which run is live, and the
// runner keeps one wake child going for that run.
package chiefrunner

import (
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

type runner struct {
	*kit.Self
	stopTimer messages.Cancel
	live      messages.ReviewID
	wake      *kit.Child
}

// New builds the actor.
func New(self *kit.Self) kit.Actor { return &runner{Self: self, stopTimer: func() {}} }

func (r *runner) Start() { r.tick() }

func (r *runner) Receive(message any) {
	switch m := message.(type) {
	case wakeFailed:
		r.giveUp(m)
	case messages.ReviewEnded, messages.SettingsChanged:
		r.tick()
	}
}

func (r *runner) tick() {
	r.stopTimer()
	if r.Draining() {
		return
	}
	r.stopTimer = r.After(r.Settings().Coop.Tick.Std(), r.tick)
	kit.Ask(r.Self, messages.Ledger, &messages.NextReview{}, func(tick messages.Tick, err error) {
		// A ledger that is restarting is asked again at the next tick.
		if err == nil {
			r.follow(tick)
		}
	})
}

func (r *runner) giveUp(failed wakeFailed) {
	kit.Ask(r.Self, messages.Ledger, &messages.GiveUpReview{ID: failed.run, Reason: failed.reason}, func(_ messages.Review, err error) {
		if err != nil {
			r.After(firstPause<<maxUnanswered, func() { r.giveUp(failed) })
		}
	})
}

// follow replaces the wake child when the live run has changed.
func (r *runner) follow(tick messages.Tick) {
	if tick.Live.ID == r.live {
		return
	}
	if r.wake != nil {
		r.wake.Stop()
	}
	r.live, r.wake = tick.Live.ID, nil
	if r.live != "" {
		r.wake = r.Spawn("wake", func(self *kit.Self) kit.Actor {
			return &wake{Self: self, request: tick.Live.WakeRequest(), neverSent: tick.Fresh && !self.Reborn()}
		}, nil)
	}
}
