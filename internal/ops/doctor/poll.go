package doctor

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// maxPollAge is several times as long as a service holds a poll open.
const maxPollAge = 5 * time.Minute

// lastPoll says how long ago the owner's messages were last fetched, if the channel polls for them.
func (e *exam) lastPoll(channel messages.Channel) {
	if e.Running == nil {
		return
	}
	at, polls := e.Running.LastPolls[channel]
	switch age := e.now.Sub(at).Abs().Round(time.Second); {
	case !polls:
	case at.IsZero():
		e.add(Warning, topicChannel, fmt.Sprintf("%s: no poll for your messages has worked yet", channel), "ask again in a minute; the node's log says why")
	case age > maxPollAge:
		e.add(Warning, topicChannel, fmt.Sprintf("%s: the last good poll was %s ago, so your messages are not arriving", channel, age),
			"check this machine's connection; the node keeps trying")
	default:
		e.fine(topicChannel, "%s: the last good poll was %s ago", channel, age)
	}
}
