package node_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func TestANodeThatIsReadyHasTheFilesJobs(t *testing.T) {
	const jobs = 500
	config := "jobs:\n"
	for i := range jobs {
		config += fmt.Sprintf("- {id: job-%d, schedule: '@yearly', expect: true, notify: chief}\n", i)
	}
	if stored := persistence.Jobs.Count(nodetest.Start(t, config).Store, persistence.Range{}); stored != jobs {
		t.Errorf("it has %d of %d", stored, jobs)
	}
}

func TestAnOwnersTurnWaitsForAServerThatIsStarting(t *testing.T) {
	notes := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(notes, &mcp.Tool{Name: "list"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{}, nil, nil
	})
	handler, started := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return notes }, nil), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-started
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	start := sync.OnceFunc(func() { close(started) })
	defer start()
	model := modeltest.New(t, modeltest.Say("Hello"))
	n := nodetest.Start(t, model.Config()+fmt.Sprintf("mcp: {notes: {url: %q}}\n", server.URL))

	report := nodetest.Call[doctor.Report](t, n.Owner, "GET", "/v1/doctor", nil)
	if !slices.ContainsFunc(report.Findings, func(found doctor.Finding) bool {
		return found.Severity == doctor.Warning && strings.Contains(fmt.Sprint(found), "notes is still starting")
	}) {
		t.Errorf("doctor says %+v", report)
	}
	turn := nodetest.Call[messages.Turn](t, n.Owner, "POST", "/v1/conversations/master/turns", map[string]string{"text": "hi"})
	nodetest.Eventually(t, "the turn has begun", func() bool {
		return nodetest.Call[messages.Turn](t, n.Owner, "GET", "/v1/turns/"+string(turn.ID), nil).State != messages.TurnWaiting
	})
	start()
	nodetest.Call[messages.Turn](t, n.Owner, "GET", "/v1/turns/"+string(turn.ID)+"?wait=true", nil)
	if offered := model.Requests()[len(model.Requests())-1].ToolNames(); !slices.Contains(offered, "notes__list") {
		t.Errorf("the model was offered %q", offered)
	}
}

func TestAChatClientIsToldThatItsAddressLacksTheVersion(t *testing.T) {
	n := nodetest.Start(t, "owner: Sam")
	for path, method := range map[string]string{"/chat/completions": "POST", "/models": "GET"} {
		request, _ := http.NewRequestWithContext(t.Context(), method, n.URL+path, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != http.StatusNotFound || !strings.Contains(string(body), `"message":"the client's base address lacks /v1`) {
			t.Errorf("%s: %s %s", path, response.Status, body)
		}
	}
}
