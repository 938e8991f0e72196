package node_test

import (
	"fmt"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func (f *fixture) askAutomated(app *client.Client, number int, text string) messages.Turn {
	f.t.Helper()
	return nodetest.Call[messages.Turn](f.t, app, "POST", "/v1/ask", body{"text": text, "automated": true, "conversation": fmt.Sprint("tidings:", number)})
}

func TestSixtyAsksAtOnceStayWithinTheBudget(t *testing.T) {
	allSent := make(chan struct{})
	f := startWith(t, "budget: {background_tokens_per_day: 20000}\nmax_concurrent_asks: 60\n", func(request modeltest.Request) modeltest.Reply {
		select {
		case <-allSent:
		case <-request.Done:
		}
		if request.MaxTokens < 2000 {
			return modeltest.Reply{Text: "half", Finish: "length", Tokens: messages.Tokens{Input: 50, Output: request.MaxTokens}}
		}
		return modeltest.Reply{Text: "ok", Tokens: messages.Tokens{Input: 50, Output: 2000}}
	})
	app := f.app("tidings", false)
	var asks []messages.Turn
	for i := range 60 {
		asks = append(asks, f.askAutomated(app, i, "brief"))
	}
	close(allSent)
	endings, spent := map[messages.FailureKind]int{}, 0
	for _, ask := range asks {
		endings[f.await(ask.ID).Failure]++
	}
	for _, usage := range nodetest.Items[messages.Usage](t, f.Owner, "/v1/usage") {
		spent += usage.Total()
	}
	if spent > 20000 || endings[""] != 9 || endings[messages.FailBudget] != 51 {
		t.Errorf("%d tokens were spent, and the asks ended %v", spent, endings)
	}
}

func TestAsksWaitForAPlaceAndHoldUpNeitherTheOwnerNorAJob(t *testing.T) {
	f := startWith(t, "max_concurrent_asks: 1\n", hangOn("slow"))
	app := f.app("tidings", false)
	slow, dropped, next := f.askAutomated(app, 1, "slow"), f.askAutomated(app, 2, "quick"), f.askAutomated(app, 3, "quick")
	f.wantTurn(nodetest.Call[messages.Turn](t, f.Owner, "POST", "/v1/conversations/tidings:3/turns?wait=true", body{"text": "hi"}), messages.TurnDone, "ok")
	if run := f.runOnce(body{}); run.Output != "ok" {
		t.Errorf("the job's run is %+v", run)
	}
	f.wantTurn(nodetest.Call[messages.Turn](t, f.Owner, "GET", client.Path("/v1/turns/%s", next.ID), nil), messages.TurnWaiting, "")
	f.cancel(dropped.ID)
	f.cancel(slow.ID)
	f.wantTurn(f.await(next.ID), messages.TurnDone, "ok")
}

func TestARunDoesNotSpendItsTimeoutWaitingForTheBudget(t *testing.T) {
	f := startWith(t, "budget: {background_tokens_per_day: 12000}\n", hangOn("slow"))
	f.askAutomated(f.app("tidings", false), 1, "slow")
	f.modelHasBeenAsked(1)
	run := f.runOnce(body{"timeout": "10s"})
	if requests := f.model.Requests(); run.Output != "ok" || requests[0].MaxTokens+requests[1].MaxTokens > 12000 {
		t.Errorf("the run is %+v", run)
	}
}
