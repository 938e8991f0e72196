package chiefrunner

import (
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxUnanswered is how many calls the door may leave unanswered before the run is given up.
	maxUnanswered = 6
	firstPause    = 250 * time.Millisecond
)

// wakeFailed tells the runner that its child could not get the run through the wake door.
type wakeFailed struct {
	run    messages.ReviewID
	reason string
}

// wake gets one run through the wake door. Whenever it cannot know whether
// the door took the wake, it asks before it submits again, under the same id.
type wake struct {
	*kit.Self
	request    messages.WakeRequest
	neverSent  bool
	unanswered int
}

func (w *wake) Start() { w.callDoor(!w.neverSent) }

func (*wake) Receive(any) {}

func (w *wake) callDoor(statusOnly bool) {
	kit.Call(w.Self, w.World.Wake, messages.WakeCall{Request: w.request, StatusOnly: statusOnly}, func(answer messages.WakeAnswer) {
		switch refusal := messages.RefusalOf(answer.Err); {
		case answer.Err == nil:
			// The wake is on disk, and the end of its turn is handed to the ledger.
		case refusal == messages.NotFound && statusOnly:
			w.callDoor(false)
		case refusal != "" && refusal != messages.Unavailable:
			w.SendParent(wakeFailed{w.request.Run, "the wake door refused: " + answer.Err.Error()})
		case w.unanswered == maxUnanswered:
			w.SendParent(wakeFailed{w.request.Run, "the wake door does not answer: " + answer.Err.Error()})
		default:
			w.After(firstPause<<w.unanswered, func() { w.callDoor(true) })
			w.unanswered++
		}
	})
}
