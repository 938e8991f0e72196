package main

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/llamatest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// talkAndRunAJob needs nothing but the --model that the node was started with.
func talkAndRunAJob(in *install) {
	in.tb.Helper()
	wantContains(in.tb, in.findings(), "ok model")
	wantContains(in.tb, in.run("say", "Hello?"), llamatest.Answer)
	rows := nodetest.Items[messages.Row](in.tb, in.owner, "/v1/conversations/master/rows")
	if len(rows) != 2 || rows[0].Text != "Hello?" || rows[1].Text != llamatest.Answer {
		in.tb.Errorf("Master Chief has %+v", rows)
	}

	// This model never writes a receipt by itself, but the second ask's schema leaves it no choice.
	in.run("job", "add", "--id", "look", "--schedule", "@yearly", "--prompt", "Look around.", "--notify", "chief")
	run := nodetest.Call[messages.Run](in.tb, in.owner, http.MethodPost, "/v1/jobs/look/run?wait=true", nil)
	if run.Status == messages.Unknown || run.SecondAsk == nil || run.SecondAsk.Receipt == nil {
		in.tb.Errorf("the run is %+v, and its second ask %+v", run, run.SecondAsk)
	}
	wantContains(in.tb, in.run("log", "cron:job:look"), llamatest.Answer)
}

func TestTalkJobsAndAsksOnLlamaServer(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "")
	in.env = []string{"OPENAI_BASE_URL=" + llamatest.Start(t), "OPENAI_API_KEY="}
	talkAndRunAJob(in.serve("--model", "openai/tiny"))

	app := &client.Client{URL: in.owner.URL, Key: strings.TrimSpace(in.run("key", "create", "tidings", "--role", "app"))}
	brief := map[string]any{"text": "Write the brief.", "automated": true, "conversation": "tidings:brief"}
	if turn := nodetest.Call[messages.Turn](t, app, http.MethodPost, "/v1/ask?wait=true", brief); turn.Reply != llamatest.Answer {
		t.Errorf("the ask is %+v", turn)
	}
}

func TestOnOllama(t *testing.T) {
	t.Parallel()
	host := llamatest.StartOllama(t)
	serve := func(t *testing.T, name string) *install {
		in := newInstall(t, "")
		in.env = []string{"OLLAMA_HOST=" + host, "OLLAMA_CONTEXT_LENGTH="}
		return in.serve("--model", "ollama/"+name)
	}
	t.Run("talk and a job", func(t *testing.T) { talkAndRunAJob(serve(t, llamatest.WithTools)) })

	t.Run("a long history is summarised and never cut", func(t *testing.T) {
		in := serve(t, llamatest.WithTools)
		// One character is one token, so this is over Ollama's default window, and two are over the model's.
		long := strings.Repeat("word ", 900)
		wantContains(t, in.run("say", long), llamatest.Answer)
		if used := nodetest.Items[messages.Usage](t, in.owner, "/v1/usage"); len(used) != 1 || used[0].Input < len(long) {
			t.Errorf("of %d characters, Ollama read %+v", len(long), used)
		}
		wantContains(t, in.run("say", long), llamatest.Answer)
		rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows")
		if !slices.ContainsFunc(rows, func(row messages.Row) bool { return row.Kind == messages.RowSummary && row.Covers == 2 }) {
			t.Errorf("no summary covers the first turn: %.40v", rows)
		}
	})

	t.Run("a model with no tools still talks", func(t *testing.T) {
		in := serve(t, llamatest.NoTools)
		wantContains(t, in.run("say", "Hello?"), llamatest.Answer)
		wantContains(t, in.run("say", "--attach", saved(t, "boiler.jpg", photo(t))), llamatest.Answer, "cannot see pictures")
		in.awaitNeeds(1)
		wantContains(t, in.run("needs"), "takes no tools")
		wantContains(t, in.findings(), "warning model", "window of 8192")
	})

	t.Run("doctor names a model that is not there", func(t *testing.T) {
		wantContains(t, serve(t, "absent").findings(), "problem model", "ollama pull absent", "lists: tiny")
	})
}
