package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/llamatest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestTalkJobsAndAsksOnLlamaServer(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "")
	in.env = []string{"OPENAI_BASE_URL=" + llamatest.Start(t), "OPENAI_API_KEY="}
	in.serve("--model", "openai/tiny")
	wantContains(t, in.findings(), "ok model")
	wantContains(t, in.run("say", "Hello?"), llamatest.Answer)

	in.run("job", "add", "--id", "look", "--schedule", "@yearly", "--prompt", "Look around.")
	// This model never writes a receipt.
	if run := nodetest.Call[messages.Run](t, in.owner, http.MethodPost, "/v1/jobs/look/run?wait=true", nil); run.Status != messages.Unknown {
		t.Errorf("the run is %+v", run)
	}
	wantContains(t, in.run("log", "cron:job:look"), llamatest.Answer)

	app := &client.Client{URL: in.owner.URL, Key: strings.TrimSpace(in.run("key", "create", "tidings", "--role", "app"))}
	brief := map[string]any{"text": "Write the brief.", "automated": true, "conversation": "tidings:brief"}
	if turn := nodetest.Call[messages.Turn](t, app, http.MethodPost, "/v1/ask?wait=true", brief); turn.Reply != llamatest.Answer {
		t.Errorf("the ask is %+v", turn)
	}
	rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows")
	if len(rows) != 2 || rows[0].Text != "Hello?" || rows[1].Text != llamatest.Answer {
		t.Errorf("Master Chief has %+v", rows)
	}
}
