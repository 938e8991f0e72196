package webhook_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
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
