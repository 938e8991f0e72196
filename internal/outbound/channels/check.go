package channels

import (
	"fmt"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/telegram"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// Problem is something wrong with a channel, and what to do about it.
type Problem struct {
	Channel messages.Channel
	What    string
	Fix     string
}

// Check lists what is known to be wrong with the channels. It uses no network.
func (s *Set) Check() []Problem {
	var problems []Problem
	for _, state := range view.Channels(s.Store, s.Settings()) {
		if problem, found := s.cannotSend(state); found {
			problems = append(problems, problem)
		}
		if state.GivenUp > 0 {
			problems = append(problems, Problem{
				state.Channel, fmt.Sprintf("messages that were not delivered, or may not have been: %d", state.GivenUp),
				"pippa outbox lists them; pippa outbox retry sends them again, and pippa outbox drop forgets them",
			})
		}
	}
	return problems
}

// cannotSend returns the first cause, since those after it are its symptoms.
func (s *Set) cannotSend(state view.Channel) (Problem, bool) {
	test := "pippa channel test " + string(state.Channel) + " tries it"
	if _, err := s.sender(state.Channel); err != nil {
		return Problem{state.Channel, err.Error(), test}, state.Configured || state.Waiting > 0
	}
	if bot := s.bot(); state.Channel == messages.Telegram && bot != nil {
		if problem, found := botProblem(bot); found {
			return problem, true
		}
	}
	if state.Health == nil || state.Waiting == 0 && !state.Health.Broken {
		return Problem{}, false
	}
	return Problem{state.Channel, "sending fails: " + state.Health.Error, test}, true
}

func botProblem(bot *telegram.Bot) (Problem, bool) {
	if why, deaf := bot.Deaf(); deaf {
		return Problem{messages.Telegram, "your messages cannot be fetched: " + why, "the node keeps trying"}, true
	}
	code, unpaired := bot.PairingCode()
	return Problem{messages.Telegram, "the bot has no chat yet", "open it in Telegram and send it this code: " + code}, unpaired
}
