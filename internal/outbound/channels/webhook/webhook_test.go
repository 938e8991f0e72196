package webhook_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/webhook"
	"github.com/pippa-runtime/pippa/messages"
)

const secret = "whsec_U2VjcmV0IGZvciB0aGUgd2ViaG9vayB0ZXN0cw=="

func post(t *testing.T, handle http.HandlerFunc) messages.SendResult {
	server := httptest.NewServer(handle)
	defer server.Close()
	if handle == nil {
		server.Close()
	}
	settings := messages.WebhookSettings{URL: server.URL + "/Hidden?key=Hidden", SecretEnv: "HOOK"}
	sender, err := webhook.New(settings, channel.Env{Getenv: func(string) string { return secret }})
	if err != nil {
		t.Fatal(err)
	}
	result := sender.Send(t.Context(), messages.Send{
		ID: "msg-1", Nonce: "n", QueuedAt: time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC),
		Notice: messages.Notice{
			Kind: messages.NoticeResult, Name: "DNS", Status: messages.Question, Summary: "Renew?", Body: "It \"ends\" soon.",
			Link: "/c/x", Job: "dns", Run: "run-3", Attention: "att-1",
		},
	}, "https://pippa.example")
	if strings.Contains(result.Error, "Hidden") {
		t.Errorf("the address is in %q", result.Error)
	}
	return result
}

func TestAReceiverCanVerifyThePayload(t *testing.T) {
	const want = `{"type":"pippa.result","timestamp":"2027-03-01T09:00:00Z","data":{"id":"msg-1_n","name":"DNS",` +
		`"status":"question","summary":"Renew?","body":"It \"ends\" soon.","url":"https://pippa.example/c/x",` +
		`"job_id":"dns","run_id":"run-3","attention_id":"att-1"}}`
	result := post(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		verifier, _ := standardwebhooks.NewWebhook(secret)
		if err := verifier.Verify(body, r.Header); err != nil || string(body) != want || r.Header.Get("Webhook-Id") != "msg-1_n" {
			t.Errorf("%v: %s under %v", err, body, r.Header)
		}
		w.WriteHeader(http.StatusNoContent)
	})
	if result.Outcome != messages.SendSent {
		t.Errorf("got %+v", result)
	}
}

func TestEachStatusGetsItsOutcomeAndNoRedirectIsFollowed(t *testing.T) {
	for status, want := range map[int]messages.SendOutcome{
		302: messages.SendUnreachable, 307: messages.SendUnreachable, 400: messages.SendRefused, 401: messages.SendUnreachable,
		413: messages.SendRefused, 429: messages.SendUnreachable, 500: messages.SendRetry, 503: messages.SendUnreachable,
		504: messages.SendUncertain,
	} {
		got := post(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Errorf("a %d was followed", status)
				return
			}
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "90")
			http.Error(w, r.URL.String(), status)
		})
		if got.Outcome != want || got.RetryAfter != 90*time.Second {
			t.Errorf("%d gave %+v, want %s", status, got, want)
		}
	}
}

func TestOnlyARequestThatMayHaveArrivedIsUncertain(t *testing.T) {
	if got := post(t, nil); got.Outcome != messages.SendUnreachable {
		t.Errorf("a closed port gave %+v", got)
	}
	if got := post(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }); got.Outcome != messages.SendUncertain {
		t.Errorf("a lost answer gave %+v", got)
	}
}

func TestAMissingOrMalformedSecretIsNamedAndNotShown(t *testing.T) {
	for value, says := range map[string]string{"": "HOOK, which channels.webhook.secret_env names, is not set", "my Hidden!": "base64"} {
		_, err := webhook.New(messages.WebhookSettings{SecretEnv: "HOOK"}, channel.Env{Getenv: func(string) string { return value }})
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "Hidden") {
			t.Errorf("%q gave %v", value, err)
		}
	}
}

func TestNothingButATestIsSentAfterA410(t *testing.T) {
	var requests, status atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(int(status.Swap(http.StatusOK)))
	}))
	defer server.Close()
	status.Store(http.StatusGone)
	sender, _ := webhook.New(messages.WebhookSettings{URL: server.URL}, channel.Env{})
	for i, step := range []struct {
		kind     messages.NoticeKind
		outcome  messages.SendOutcome
		requests int64
	}{
		{messages.NoticeResult, messages.SendRefused, 1}, {messages.NoticeResult, messages.SendRefused, 1},
		{messages.NoticeTest, messages.SendSent, 2}, {messages.NoticeResult, messages.SendSent, 3},
	} {
		got := sender.Send(t.Context(), messages.Send{Notice: messages.Notice{Kind: step.kind, Body: "Hi"}}, "")
		if got.Outcome != step.outcome || requests.Load() != step.requests {
			t.Errorf("send %d gave %+v after %d requests", i+1, got, requests.Load())
		}
	}
}

// chatBodies sends every part of a notice, and returns what was posted.
func chatBodies(t *testing.T, format messages.WebhookFormat, notice messages.Notice) (bodies []string) {
	posted := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(body))
	}))
	defer server.Close()
	sender, _ := webhook.New(messages.WebhookSettings{URL: server.URL, Format: format}, channel.Env{})
	for part, parts := 0, 1; part < parts; part++ {
		result := sender.Send(t.Context(), messages.Send{Notice: notice, Part: part}, "https://pippa.example")
		if result.Outcome != messages.SendSent {
			t.Fatalf("part %d gave %+v", part, result)
		}
		bodies, parts = append(bodies, <-posted), result.Parts
	}
	return bodies
}

func TestTextForSlackOrDiscordMentionsNobodyAndHidesNoAddress(t *testing.T) {
	notice := messages.Notice{Kind: messages.NoticeLine, Name: "<!here>", Link: "/c/x", Text: "@everyone <@1> & [pay](https://a.example/b_c)"}
	for format, want := range map[messages.WebhookFormat]string{
		messages.SlackFormat: `{"text":"&lt;!here&gt;\n@everyone &lt;@1&gt; &amp; [pay](https://a.example/b_c)\nhttps://pippa.example/c/x",` +
			`"mrkdwn":false,"link_names":false,"unfurl_links":false,"unfurl_media":false}`,
		messages.DiscordFormat: `{"content":"\\<!here\\>\n@everyone \\<@1\\> & \\[pay](https://a.example/b_c)\nhttps://pippa.example/c/x",` +
			`"allowed_mentions":{"parse":[]},"flags":4}`,
	} {
		if got := chatBodies(t, format, notice); len(got) != 1 || got[0] != want {
			t.Errorf("%s got\n%s, want\n%s", format, got, want)
		}
	}
}

func TestALongMessageReachesDiscordWholeInPartsThatFit(t *testing.T) {
	var whole strings.Builder
	for _, body := range chatBodies(t, messages.DiscordFormat, messages.Notice{Body: strings.Repeat("😀", 1500), Link: "/c/x"}) {
		var message struct{ Content string }
		if err := json.Unmarshal([]byte(body), &message); err != nil || len(message.Content) > 2000 {
			t.Errorf("a part has %d bytes: %v", len(message.Content), err)
		}
		whole.WriteString(message.Content)
	}
	if whole.String() != strings.Repeat("😀", 1500)+"https://pippa.example/c/x" {
		t.Errorf("the parts make %q", whole.String())
	}
}
