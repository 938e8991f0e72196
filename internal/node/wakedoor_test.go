package node_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// awaitWake takes an item, which is due for review at once, and returns the run when it has ended.
func (f *fixture) awaitWake() (run messages.Review) {
	f.t.Helper()
	nodetest.Call[body](f.t, f.Owner, "PUT", "/v1/coop/chief", nil)
	nodetest.Call[body](f.t, f.Owner, "POST", "/v1/coop/items", body{"title": "Task"})
	nodetest.Call[body](f.t, f.As(messages.Caller{Name: "old", Role: messages.RoleWorker}), "POST", "/v1/coop/items/item-1/take", nil)
	nodetest.Eventually(f.t, "a run ends", func() bool {
		for _, run = range nodetest.Items[messages.Review](f.t, f.Owner, "/v1/coop/runs") {
			return !run.State.Live()
		}
		return false
	})
	return run
}

func TestAWakeHasOnlyToolsThatRead(t *testing.T) {
	f := startWith(t, "shell: true\ncoop: {tick: 1s}\n", modeltest.InOrder(
		modeltest.Reply{Calls: []messages.ToolCall{
			{Name: "write", Arguments: `{"path":"x","text":"x"}`}, {Name: "coop", Arguments: `{"title":"More"}`},
			{Name: "shell", Arguments: `{"command":"true"}`}, {Name: "status", Arguments: `{"id":"item-1"}`},
		}},
		modeltest.Reply{Text: `[COOP_DECISIONS][{"obligation_id":"ob-1","action":"defer","reason":"It is new."}][/COOP_DECISIONS]`},
	))
	run, last := f.awaitWake(), f.model.Requests()[1]
	if run.State != messages.ReviewApplied || strings.Join(last.ToolNames(), " ") != "read search status" ||
		strings.Count(string(last.Body), "may not use") != 3 || !strings.Contains(last.Last().Content, `"title":"Task"`) {
		t.Errorf("the run is %+v, after the request %s", run, last.Body)
	}
}

func TestTheWakeDoorTakesOnlyCoopsKeyFromThisMachine(t *testing.T) {
	f := startWith(t, "coop: {tick: 1s}\n", modeltest.Say("No envelope."))
	run, service := f.awaitWake(), &client.Client{URL: f.URL, Key: f.Keys.Coop}
	if again := nodetest.Call[messages.Wake](t, service, "POST", "/v1/coop/wakes", run.WakeRequest()); again.State != messages.ReviewFailed {
		t.Errorf("the same wake again is %+v", again)
	}
	f.wantKinds(messages.CoopChief, "user assistant")

	wake := body{"run_id": "review-9", "role_revision": 1, "obligation_ids": []string{"ob-1"}, "context": "owner"}
	f.wantRefusal(service, "/v1/coop/wakes", wake, http.StatusConflict, "not a review run")
	f.wantRefusal(f.Owner, "/v1/coop/wakes", wake, http.StatusForbidden, "coop")
	f.wantRefusal(service, masterTurns, body{"text": "hi"}, http.StatusForbidden, "owner")

	for header, status := range map[string]int{"Accept-Language": 200, "X-Forwarded-For": 403, "Forwarded": 403, "X-Real-IP": 403, "Via": 403} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.URL+"/v1/coop/wakes/"+string(run.ID), nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+service.Key)
		request.Header.Set(header, "127.0.0.1")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != status {
			t.Errorf("with %s: %d, want %d", header, response.StatusCode, status)
		}
	}
}
