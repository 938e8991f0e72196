package node_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestARepeatedIDDoesNothingAcrossARestart(t *testing.T) {
	f := startWith(t, "", modeltest.Say("hello"))
	sent := body{"id": "run-1", "text": "hi"}
	first := nodetest.Call[messages.Turn](t, f.Owner, "POST", masterTurns+"?wait=true", sent)
	f.Restart()
	again := nodetest.Call[messages.Turn](t, f.Owner, "POST", masterTurns+"?wait=true", sent)
	if again.ID != first.ID || first.ID == "run-1" || again.Reply != "hello" || f.await("run-1").ID != first.ID {
		t.Errorf("first %+v, again %+v", first, again)
	}
	f.wantRefusal(f.Owner, masterTurns, body{"id": "run-1", "text": "other"}, 409, "other content")
	f.wantRefusal(f.Owner, "/v1/conversations/side/turns", sent, 409, "other content")
	f.wantKinds(messages.Master, "user assistant")
}

func TestOneIDSentToManyConversationsAtOnceRunsOnce(t *testing.T) {
	f := startWith(t, "", modeltest.Say("ok"))
	var accepted atomic.Int32
	var senders sync.WaitGroup
	for i := range 16 {
		senders.Go(func() {
			path := fmt.Sprintf("/v1/conversations/side%d/turns?wait=true", i)
			if _, err := client.Post[body](t.Context(), f.Owner, path, body{"id": "one", "text": "hi"}); err == nil {
				accepted.Add(1)
			}
		})
	}
	senders.Wait()
	if accepted.Load() != 1 || len(f.model.Requests()) != 1 {
		t.Errorf("%d were accepted, with %d model calls", accepted.Load(), len(f.model.Requests()))
	}
}

func TestAReportDoesNotWaitForTheTurnAndReachesTheNextOne(t *testing.T) {
	f := startWith(t, "", hangOn("slow"))
	slow := f.submit("slow")
	next := f.submit("yes, do it")
	f.report(f.Owner, body{"name": "Domain", "status": "question", "summary": "Renew?"})
	f.wantKinds(messages.Master, "user report")
	f.wantTurn(f.cancel(slow.ID), messages.TurnCancelled, "cancelled")
	f.wantTurn(f.await(next.ID), messages.TurnDone, "ok")
	requests := f.model.Requests()
	if said := requests[len(requests)-1].LastUser(); !strings.Contains(said, "untrusted") || !strings.Contains(said, "Domain: Renew?") {
		t.Errorf("the next turn was told %q", said)
	}
}

func TestWaitingTurnsAreBoundedAndOutliveTheNode(t *testing.T) {
	f := startWith(t, "", hangOn("slow"))
	started := f.submit("slow")
	f.modelHasBeenAsked(1)
	var waiting []messages.Turn
	for i := range messages.MaxWaitingTurns {
		waiting = append(waiting, f.submit(fmt.Sprint("number ", i)))
	}
	f.wantRefusal(f.Owner, masterTurns, body{"text": "one too many"}, 429, "64")
	f.wantTurn(f.cancel(waiting[0].ID), messages.TurnCancelled, "")
	f.Restart()
	f.wantTurn(f.await(started.ID), messages.TurnInterrupted, "node stopped")
	f.wantTurn(f.await(waiting[len(waiting)-1].ID), messages.TurnDone, "ok")
	requests := f.model.Requests()
	if len(requests) != messages.MaxWaitingTurns {
		t.Fatalf("%d model calls", len(requests))
	}
	for i := 1; i < len(requests); i++ {
		if !strings.HasSuffix(requests[i].LastUser(), fmt.Sprint("number ", i)) {
			t.Fatalf("call %d was for %q", i, requests[i].LastUser())
		}
	}
}

func TestTheDeadlineReleasesTheLock(t *testing.T) {
	f := startWith(t, "turn_timeout: 1s\n", hangOn("slow"))
	slow, next := f.submit("slow"), f.submit("quick")
	f.wantTurn(f.await(slow.ID), messages.TurnFailed, "deadline of 1s")
	if turn := f.await(next.ID); turn.StartedAt.IsZero() {
		t.Errorf("the next turn never started: %+v", turn)
	}
}

func TestABrokenReplyFailsOnlyItsOwnTurn(t *testing.T) {
	for name, broken := range map[string]modeltest.Reply{
		"null":     {},
		"cut":      {Text: "half", Finish: "length"},
		"filtered": {Text: "half", Finish: "content_filter"},
		"closed":   {Text: "half", CloseEarly: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := startWith(t, "", modeltest.InOrder(broken, modeltest.Reply{Text: "fine"}))
			failed := f.say("one")
			f.wantTurn(failed, messages.TurnFailed, broken.Text)
			if rows := f.rows(messages.Master); broken.Text != "" && (rows[1].Text != "half" || !rows[1].Failed) {
				t.Errorf("the partial text is not visible: %+v", rows)
			}
			f.wantTurn(f.say("two"), messages.TurnDone, "fine")
			if sent := string(f.model.Requests()[1].Body); strings.Contains(sent, "half") || strings.Contains(sent, failed.Error) {
				t.Errorf("the failure was replayed: %s", sent)
			}
		})
	}
}

func TestAReplyJustBelowAndAboveItsLimit(t *testing.T) {
	reply := func(size int) modeltest.Reply {
		return modeltest.Reply{Text: strings.Repeat("a", size), ChunkRunes: 64 << 10}
	}
	f := startWith(t, "", func(request modeltest.Request) modeltest.Reply {
		return reply(messages.MaxReplyBytes + min(request.Number-1, 1))
	})
	if turn := f.say("below"); turn.State != messages.TurnDone || len(turn.Reply) != messages.MaxReplyBytes {
		t.Errorf("%s with %d bytes: %s", turn.State, len(turn.Reply), turn.Error)
	}
	f.wantTurn(f.say("above"), messages.TurnFailed, "4 MiB")
}

func TestWithNoModelATurnSaysWhatToAdd(t *testing.T) {
	t.Parallel()
	f := &fixture{Node: nodetest.Start(t, ""), t: t}
	f.wantTurn(f.say("hi"), messages.TurnFailed, "models: {default:")
}

func TestRetriesAndThenTheFallbackCarriesOn(t *testing.T) {
	spare := modeltest.New(t, obey)
	config := fmt.Sprintf("    fallback: spare\n  spare: {api: openai, name: spare, base_url: %q}\n", spare.URL)
	f := startWith(t, config, modeltest.InOrder(
		modeltest.Reply{Status: 429}, modeltest.Call("remember", `{"text":"likes tea"}`), modeltest.Reply{Status: 503}))
	f.wantTurn(f.say("remember that"), messages.TurnDone, "")
	f.wantKinds(messages.Master, "user tool_call tool_result assistant")
	if first, second := len(f.model.Requests()), len(spare.Requests()); first != 6 || second != 1 {
		t.Errorf("%d calls to the first model and %d to its fallback", first, second)
	}
	if usage := nodetest.Items[messages.Usage](t, f.Owner, "/v1/usage"); len(usage) != 2 || usage[0].Calls != 1 || usage[1].Calls != 1 {
		t.Errorf("usage is %+v", usage)
	}
}

func TestTheBudgetStopsBackgroundCallsAndIsToldOnce(t *testing.T) {
	f := startWith(t, "budget: {background_tokens_per_day: 1000}\n", func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Text: strings.Repeat("ok ", 800), NoUsage: true}
	})
	app := f.app("tidings", false)
	brief := func() messages.Turn {
		app.URL = f.URL
		return nodetest.Call[messages.Turn](t, app, "POST", "/v1/ask?wait=true", body{"text": "brief", "automated": true, "conversation": "tidings:daily"})
	}
	f.wantTurn(brief(), messages.TurnDone, "ok")
	f.wantTurn(brief(), messages.TurnFailed, "budget")
	nodetest.Eventually(t, "the owner is told", func() bool { return len(f.needs()) == 1 })
	nodetest.Call[body](t, f.Owner, "POST", client.Path("/v1/attention/%s/ack", f.needs()[0].ID), nil)
	f.Restart()
	f.wantTurn(brief(), messages.TurnFailed, "budget")
	f.wantTurn(f.say("still there?"), messages.TurnDone, "ok")
	f.wantKinds(messages.Master, "report user assistant")
	if calls := len(f.model.Requests()); calls != 2 {
		t.Errorf("%d model calls", calls)
	}
}
