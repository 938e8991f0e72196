package channels_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/ntfy"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/ntfytest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestNtfyGetsATitleALinkAndAPriority(t *testing.T) {
	t.Parallel()
	phone := ntfytest.Start(t)
	const receipt = "\nCRON_OUTCOME: {\"status\": \"success\"}"
	long := strings.Repeat("😀<", 2000)
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Reply{Text: "# News\n- **Rain** in [the *north*](https://example.net/a_b) ![map](https://example.net/m.png)" + receipt},
		modeltest.Reply{Text: long + "end" + receipt},
	))
	node := nodetest.Start(t, model.Config()+fmt.Sprintf(`public_url: https://pippa.example.net
channels: {ntfy: {url: %q, needs_you_priority: 5}, push: ntfy}
jobs: [{id: brief, name: 朝 brief, schedule: "@yearly", prompt: Go, notify: ntfy}]
`, phone.URL+"/"))
	run := nodetest.Call[messages.Run](t, node.Owner, "POST", "/v1/jobs/brief/run?wait=true", nil)
	want := ntfytest.Message{
		Title: "朝 brief", Text: "News\n• Rain in the north (https://example.net/a_b) map (https://example.net/m.png)",
		Click: "https://pippa.example.net" + run.Job.Page(run.ID), Priority: 3,
	}
	if got := phone.Await("Rain"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	nodetest.Call[any](t, node.Owner, "POST", "/v1/reports", map[string]string{"name": "Backup", "status": "failed", "summary": "Disk full"})
	if got := phone.Await("Disk full"); got.Title != "Backup: failed" || got.Priority != 5 {
		t.Errorf("a failure: %+v", got)
	}

	nodetest.Call[any](t, node.Owner, "POST", "/v1/jobs/brief/run", nil)
	last, whole := phone.Await("end"), ""
	for _, part := range phone.Received("😀") {
		whole += part.Text
	}
	if whole != long+"end" || last.Title != "朝 brief (3/3)" || last.Priority != 2 {
		t.Errorf("%d of %d bytes arrived, the last as %q with priority %d", len(whole), len(long)+3, last.Title, last.Priority)
	}
}

func sendToNtfy(t *testing.T, address, token, body string) messages.SendResult {
	t.Helper()
	settings := ntfy.Settings{URL: address, Priority: ntfy.Default}
	if token != "" {
		settings.TokenEnv = "TOKEN"
	}
	sender, err := ntfy.New(settings, channel.Env{Getenv: func(string) string { return token }})
	if err != nil {
		t.Fatal(err)
	}
	return sender.Send(t.Context(), messages.Send{Notice: messages.Notice{Kind: messages.NoticeResult, Body: body}}, "")
}

func TestNtfyHoldsMessagesUntilItsTokenAndAddressAreRight(t *testing.T) {
	t.Parallel()
	const (
		token = "tk_0123456789abcdefghijklmnopqrs"
		// Nobody signs in with the password, so any well-formed hash does.
		user = "sam:$2a$10$YLiO8U21sX1uhZamTLJXHuxgVC0Z/GKISibrKCLohPgtG7yIxSk4C:admin"
	)
	phone := ntfytest.Start(t, "--auth-file", filepath.Join(t.TempDir(), "users.db"), "--auth-default-access", "read-only",
		"--auth-users", user, "--auth-tokens", "sam:"+token)
	website := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<p>Welcome")) }))
	defer website.Close()
	for _, wrong := range []struct{ address, token, says string }{
		{phone.URL, "", "channels.ntfy.token_env"},
		{phone.URL, strings.Replace(token, "0", "9", 1), "channels.ntfy.token_env"},
		{phone.URL + "/more/topic", token, "channels.ntfy.url"},
		{website.URL + "/topic", "", "channels.ntfy.url"},
	} {
		got := sendToNtfy(t, wrong.address, wrong.token, "Hello")
		if got.Outcome != messages.SendUnreachable || !strings.Contains(got.Error, wrong.says) || strings.Contains(got.Error, "pippa-test") {
			t.Errorf("%+v gave %+v", wrong, got)
		}
	}
	if got := sendToNtfy(t, phone.URL, token, strings.Repeat("word ", 100_000)); got.Outcome != messages.SendSent || got.Parts != 8 {
		t.Errorf("a huge message with the right token gave %+v", got)
	}
	if all := phone.Received(""); len(all) != 1 {
		t.Errorf("the topic has %d messages", len(all))
	}
}
