package node_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestARequestThatEndedUnansweredDoesNotStand(t *testing.T) {
	const request = "Remove all my reminders, slow"
	for note, end := range map[string]func(*fixture, messages.TurnID){
		"was stopped by the owner": func(f *fixture, id messages.TurnID) {
			f.cancel(f.submit("Never started.").ID)
			f.cancel(id)
		},
		"was interrupted": func(f *fixture, _ messages.TurnID) { f.Restart() },
		"timed out":       func(f *fixture, id messages.TurnID) { f.await(id) },
	} {
		t.Run(note, func(t *testing.T) {
			config := map[string]string{"timed out": "turn_timeout: 3s\n"}[note]
			f := startWith(t, config, hangOn("slow"))
			slow := f.submit(request)
			f.modelHasBeenAsked(1)
			end(f, slow.ID)
			f.say("What time is it?")
			f.Restart()
			f.say("Thanks.")
			requests := f.model.Requests()
			first, later := requests[1].Messages[1].Content, requests[2].Messages[1].Content
			if first != later || !strings.Contains(first, request+"\n[From the engine: this request "+note) ||
				strings.Count(string(requests[2].Body), "no longer stands") != 1 || strings.Contains(first, "Never started") {
				t.Errorf("it was replayed as %q, and then as %q", first, later)
			}
		})
	}
}
