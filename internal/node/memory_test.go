package node_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

const smallWindow = "    context_tokens: 4000\n"

func isSummary(request modeltest.Request) bool {
	return strings.HasPrefix(request.System(), "You condense")
}

func chatter(n int) string { return fmt.Sprintf("fact%d %s", n, strings.Repeat("blah ", 40)) }

func TestTheRequestForHiIsSmall(t *testing.T) {
	f := startWith(t, "shell: true\n", modeltest.Say("hello"))
	f.say("hi")
	if request := f.model.Requests()[0]; len(request.Body) >= 6000 || len(request.Tools) != 9 {
		t.Errorf("%d bytes with %d tools", len(request.Body), len(request.Tools))
	}
}

func TestBetweenSummariesEachRequestStartsWithTheLast(t *testing.T) {
	f := startWith(t, smallWindow, func(request modeltest.Request) modeltest.Reply {
		switch {
		case isSummary(request):
			return modeltest.Reply{Text: "They talked."}
		case request.Last().Role == "tool", strings.Contains(request.LastUser(), "\nsearch {"):
			return obey(request)
		default:
			return modeltest.Reply{Text: "ok"}
		}
	})
	for n := range 60 {
		f.wantTurn(f.say(chatter(n)), messages.TurnDone, "ok")
		switch n {
		case 20:
			f.report(f.Owner, body{"name": "Disk", "status": "failed", "summary": "Full."})
		case 30:
			f.Restart()
		}
	}
	var previous []modeltest.Message
	summaries := 0
	for _, request := range f.model.Requests() {
		switch {
		case len(request.Body) > 4*4000:
			t.Fatalf("request %d has %d bytes", request.Number, len(request.Body))
		case isSummary(request):
			previous, summaries = nil, summaries+1
		case previous != nil && !reflect.DeepEqual(previous, request.Messages[:min(len(previous), len(request.Messages))]):
			t.Fatalf("request %d does not start with the one before", request.Number)
		default:
			previous = request.Messages
		}
	}
	if rows := len(f.rows(messages.Master)); summaries < 3 || summaries > 10 || rows != 121+summaries {
		t.Errorf("%d summaries, and %d rows", summaries, rows)
	}
	if !strings.Contains(previous[0].Content, "They talked.") {
		t.Errorf("the summary is not replayed: %s", previous[0].Content)
	}
	f.wantTurn(f.say(`search {"query":"fact3"}`), messages.TurnDone, "blah blah")
}

func TestTurnsGoOnWhenSummariesFail(t *testing.T) {
	f := startWith(t, smallWindow, func(request modeltest.Request) modeltest.Reply {
		if isSummary(request) {
			return modeltest.Reply{Status: 500}
		}
		return modeltest.Reply{Text: "ok"}
	})
	for n := range 60 {
		f.wantTurn(f.say(chatter(n)), messages.TurnDone, "ok")
	}
	requests := f.model.Requests()
	if last := requests[len(requests)-1]; len(last.Body) > 4*4000 || !strings.Contains(string(last.Body), "fact58") {
		t.Errorf("the last request has %d bytes", len(last.Body))
	}
}

func TestAnOverflowLeadsToASmallerRequestOnce(t *testing.T) {
	const refusedAbove = 9000
	f := startWith(t, "", func(request modeltest.Request) modeltest.Reply {
		if len(request.Body) > refusedAbove || strings.HasSuffix(request.LastUser(), "hopeless") {
			return modeltest.Overflow()
		}
		return modeltest.Reply{Text: "ok"}
	})
	const turns = 30
	for n := range turns {
		f.wantTurn(f.say(chatter(n)), messages.TurnDone, "ok")
	}
	before := len(f.model.Requests())
	f.wantTurn(f.say("hopeless"), messages.TurnFailed, "context")
	asks := slices.DeleteFunc(f.model.Requests()[before:], isSummary)
	if before == turns || len(asks) != 2 || asks[1].MaxTokens != asks[0].MaxTokens/2 {
		t.Errorf("%d calls for %d turns, then %d for one that can never fit", before, turns, len(asks))
	}
}
