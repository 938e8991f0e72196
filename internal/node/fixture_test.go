package node_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// body is a request's JSON.
type body map[string]any

// fixture is a real node on a scripted model.
type fixture struct {
	*nodetest.Node
	t     *testing.T
	model *modeltest.Server
}

// startWith runs the test in parallel. The config's first lines may add to the default model's entry.
func startWith(t *testing.T, config string, script modeltest.Script) *fixture {
	t.Helper()
	t.Parallel()
	model := modeltest.New(t, script)
	return &fixture{Node: nodetest.Start(t, model.Config()+config), t: t, model: model}
}

// hangOn answers "ok", except to a message that ends with the word.
func hangOn(word string) modeltest.Script {
	return func(request modeltest.Request) modeltest.Reply {
		if strings.HasSuffix(request.LastUser(), word) {
			return modeltest.Reply{Text: "thinking", Hang: true}
		}
		return modeltest.Reply{Text: "ok"}
	}
}

// obey makes the call that the user's last line spells out as "tool {arguments}", and then answers with its result.
func obey(request modeltest.Request) modeltest.Reply {
	if last := request.Last(); last.Role == "tool" {
		return modeltest.Reply{Text: last.Content}
	}
	said := request.LastUser()
	tool, arguments, _ := strings.Cut(said[strings.LastIndex(said, "\n")+1:], " ")
	return modeltest.Call(tool, arguments)
}

const masterTurns = "/v1/conversations/master/turns"

func (f *fixture) say(text string) messages.Turn {
	f.t.Helper()
	return nodetest.Call[messages.Turn](f.t, f.Owner, "POST", masterTurns+"?wait=true", body{"text": text})
}

func (f *fixture) submit(text string) messages.Turn {
	f.t.Helper()
	return nodetest.Call[messages.Turn](f.t, f.Owner, "POST", masterTurns, body{"text": text})
}

func (f *fixture) await(id messages.TurnID) messages.Turn {
	f.t.Helper()
	return nodetest.Call[messages.Turn](f.t, f.Owner, "GET", client.Path("/v1/turns/%s?wait=true", id), nil)
}

func (f *fixture) cancel(id messages.TurnID) messages.Turn {
	f.t.Helper()
	return nodetest.Call[messages.Turn](f.t, f.Owner, "POST", client.Path("/v1/turns/%s/cancel", id), nil)
}

func (f *fixture) report(as *client.Client, outcome body) messages.Posted {
	f.t.Helper()
	return nodetest.Call[messages.Posted](f.t, as, "POST", "/v1/reports", outcome)
}

func (f *fixture) rows(id messages.ConversationID) []messages.Row {
	f.t.Helper()
	return nodetest.Items[messages.Row](f.t, f.Owner, client.Path("/v1/conversations/%s/rows", id))
}

func (f *fixture) needs() []messages.Need {
	f.t.Helper()
	return nodetest.Items[messages.Need](f.t, f.Owner, "/v1/attention")
}

func (f *fixture) app(name messages.Sender, speaksForOwner bool) *client.Client {
	f.t.Helper()
	return f.As(messages.Caller{Name: name, Role: messages.RoleApp, SpeaksForOwner: speaksForOwner})
}

func (f *fixture) modelHasBeenAsked(times int) {
	f.t.Helper()
	nodetest.Eventually(f.t, "the model is asked", func() bool { return len(f.model.Requests()) >= times })
}

func (f *fixture) wantKinds(id messages.ConversationID, want string) {
	f.t.Helper()
	var kinds []string
	for i, row := range f.rows(id) {
		kinds = append(kinds, string(row.Kind))
		if int(row.Seq) != i+1 {
			f.t.Errorf("row %d has seq %d", i+1, row.Seq)
		}
	}
	if got := strings.Join(kinds, " "); got != want {
		f.t.Errorf("%s holds %q, want %q", id, got, want)
	}
}

func (f *fixture) wantRefusal(as *client.Client, path string, sent body, status int, mention string) {
	f.t.Helper()
	_, err := client.Post[body](f.t.Context(), as, path, sent)
	if client.StatusOf(err) != status || !strings.Contains(err.Error(), mention) {
		f.t.Errorf("POST %s %.200v: got %d %v, want %d about %q", path, sent, client.StatusOf(err), err, status, mention)
	}
}

// wantTurn looks for the mention in the reply or the error.
func (f *fixture) wantTurn(turn messages.Turn, state messages.TurnState, mention string) {
	f.t.Helper()
	if turn.State != state || !strings.Contains(turn.Reply+turn.Error, mention) {
		f.t.Errorf("the turn is %s with reply %.300q and error %q, want %s with %q", turn.State, turn.Reply, turn.Error, state, mention)
	}
}
