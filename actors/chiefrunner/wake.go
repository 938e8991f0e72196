package chiefrunner

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxSilences is how many calls the door may leave unanswered before the run is given up.
	maxSilences = 6
	firstPause  = 250 * time.Millisecond
)

// wake gets one run through the wake door. Whenever it cannot know whether
// the door took the wake, it asks before it submits again, under the same id.
type wake struct {
	*kit.Self
	request   messages.WakeRequest
	neverSent bool
	silences  int
}

func (w *wake) Start() { w.knock(!w.neverSent) }

func (*wake) Receive(any) {}

func (w *wake) knock(statusOnly bool) {
	kit.Call(w.Self, w.World.Wake, messages.WakeCall{Request: w.request, StatusOnly: statusOnly}, func(answer messages.WakeAnswer) {
		switch refusal := messages.RefusalOf(answer.Err); {
		case answer.Err == nil:
			// The wake is on disk, and the end of its turn is handed to the ledger.
		case refusal == messages.NotFound && statusOnly:
			w.knock(false)
		case refusal != "" && refusal != messages.Unavailable:
			w.giveUp("the wake door refused: " + answer.Err.Error())
		case w.silences == maxSilences:
			w.giveUp("the wake door does not answer: " + answer.Err.Error())
		default:
			w.After(firstPause<<w.silences, func() { w.knock(true) })
			w.silences++
		}
	})
}

func (w *wake) giveUp(reason string) {
	kit.Ask(w.Self, messages.Ledger, &messages.GiveUpReview{ID: w.request.Run, Reason: reason}, func(_ messages.Review, err error) {
		if err != nil {
			w.After(firstPause<<maxSilences, func() { w.giveUp(reason) })
		}
	})
}
