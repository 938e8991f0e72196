package channels

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// Check lists what is known to be wrong with the channels. It uses no network.
func (s *Set) Check() []channel.Problem {
	var problems []channel.Problem
	for _, state := range view.Channels(s.env.Store, s.settings()) {
		if problem, found := s.cannotSend(state); found {
			problems = append(problems, problem)
		}
		if state.GivenUp > 0 {
			problems = append(problems, channel.Problem{
				Channel: state.Channel, What: fmt.Sprintf("messages that were not delivered, or may not have been: %d", state.GivenUp),
				Fix: "pippa outbox lists them; pippa outbox retry sends them again, and pippa outbox drop forgets them",
			})
		}
	}
	return problems
}

// LastPolls has, for each channel that polls, when that last worked.
func (s *Set) LastPolls() map[messages.Channel]time.Time {
	polls := map[messages.Channel]time.Time{}
	for _, kind := range Registry {
		sender, _ := s.sender(kind.Name)
		if poller, ok := sender.(channel.Poller); ok {
			polls[kind.Name] = poller.LastPoll()
		}
	}
	return polls
}

// cannotSend returns only the first problem, since it causes any later one.
func (s *Set) cannotSend(state view.Channel) (channel.Problem, bool) {
	test := "pippa channel test " + string(state.Channel) + " tries it"
	if _, err := s.sender(state.Channel); err != nil {
		return channel.Problem{Channel: state.Channel, What: err.Error(), Fix: test}, state.Configured || state.Waiting > 0
	}
	if problem, found := s.ownProblem(state.Channel); found {
		return problem, true
	}
	if state.Health == nil || state.Waiting == 0 && !state.Health.Broken {
		return channel.Problem{}, false
	}
	return channel.Problem{Channel: state.Channel, What: "sending fails: " + state.Health.Error, Fix: test}, true
}

// ownProblem is what the channel's own check finds, if it has one and could be built.
func (s *Set) ownProblem(name messages.Channel) (channel.Problem, bool) {
	sender, _ := s.sender(name)
	if checker, checks := sender.(channel.Checker); checks {
		return checker.Check()
	}
	return channel.Problem{}, false
}
