package hub

import (
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestASlowSubscriberIsDroppedAndHoldsNobodyUp(t *testing.T) {
	var hub Hub
	everything := func(messages.Event) bool { return true }
	slow, cancelSlow := hub.Subscribe(everything)
	defer cancelSlow()
	quick, cancelQuick := hub.Subscribe(everything)
	defer cancelQuick()
	for range 2 * backlog {
		hub.Publish(messages.Event{})
		if _, open := <-quick; !open {
			t.Fatal("a subscriber that kept up was dropped")
		}
	}
	kept := 0
	for range slow {
		kept++
	}
	if kept != backlog {
		t.Errorf("the slow subscriber was sent %d events", kept)
	}
}
