package model

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

var okay = map[messages.ModelAPI]string{
	messages.OpenAI: openAIOkay, messages.Anthropic: anthropicOkay,
	messages.Responses: event("response.output_text.delta", `,"delta":"ok"`) + event("response.completed", `,"response":{}`),
	messages.Ollama:    `{"message":{"content":"ok"},"done":true}` + "\n",
}

func TestErrorStatuses(t *testing.T) {
	t.Parallel()
	cases := []struct {
		status           int
		retryAfter, body string
		kind             messages.ModelErrorKind
		phrase           string
		wait             time.Duration
	}{
		{400, "", recorded(t, "overflow"), messages.ModelOverflow, "2019 tokens", 0},
		{400, "", `{"error":{"message":"too long","code":"context_length_exceeded"}}`, messages.ModelOverflow, "too long", 0},
		{400, "", `{"type":"error","error":{"message":"prompt is too long: 9 > 8"}}`, messages.ModelOverflow, "9 > 8", 0},
		{413, "", "", messages.ModelOverflow, "HTTP 413", 0},
		{400, "", `{"error":{"message":"bad\n\u001b[2Jrole"}}`, messages.ModelRefused, "bad [2Jrole", 0},
		{401, "", `{"message":"no"}`, messages.ModelRefused, "api_key_env", 0},
		{404, "", `{"error":"model 'tiny' not found"}`, messages.ModelRefused, "not found (check the model's name", 0},
		{429, "9", `{"error":{"message":"Request too large for gpt on tokens per min"}}`, messages.ModelOverflow, "too large", 9 * time.Second},
		{400, "", `[{"error":{"message":"in a list"}}]`, messages.ModelRefused, "400: in a list", 0},
		{308, "", "", messages.ModelRefused, "base_url", 0},
		{429, "7", `{"error":{"message":"slow down"}}`, messages.ModelUnavailable, "slow down", 7 * time.Second},
		{429, "", `{"error":{"message":"busy"}}`, messages.ModelUnavailable, "busy", 0},
		{429, "", `{"error":{"message":"You have reached your API usage limits"}}`, messages.ModelRefused, "usage limits", 0},
		{429, "", `{"error":{"message":"pay","type":"insufficient_quota"}}`, messages.ModelRefused, "pay", 0},
		{502, "", "<html>" + strings.Repeat("Bad gateway ", 9000), messages.ModelUnavailable, "Bad gateway", 0},
		{529, "", `{"error":{"message":"Overloaded"}}`, messages.ModelUnavailable, "Overloaded", 0},
		{200, "", "<html>Welcome</html>", messages.ModelRefused, "did not answer with a stream", 0},
	}
	for _, api := range apis {
		for _, c := range cases {
			t.Run(fmt.Sprint(api, c.status), func(t *testing.T) {
				var requests atomic.Int32
				reply := quietClient().Call(t.Context(), hello(serve(t, api, func(w http.ResponseWriter, _ *http.Request) {
					requests.Add(1)
					w.Header().Set("Retry-After", c.retryAfter)
					w.Header().Set("Location", "/elsewhere")
					w.WriteHeader(c.status)
					fmt.Fprint(w, c.body)
				})))
				wantFailure(t, reply, c.kind, c.phrase)
				if reply.Err.RetryAfter != c.wait || requests.Load() != 1 || len(reply.Err.Message) > 500 {
					t.Errorf("got %+v after %d requests", reply.Err, requests.Load())
				}
			})
		}
	}
}

func TestTheKeyIsSentAndNeverShown(t *testing.T) {
	const key = "sk-test-0123456789"
	t.Setenv("TEST_MODEL_KEY", key+"\r\n")
	t.Setenv("ANTHROPIC_API_KEY", "meant-for-another-server")
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "meant-for-another-server")
	for _, api := range apis {
		model := serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "bad key <"+r.Header.Get("Authorization")+r.Header.Get("X-Api-Key")+">", http.StatusUnauthorized)
		})
		model.APIKeyEnv = "TEST_MODEL_KEY"
		wantFailure(t, quietClient().Call(t.Context(), hello(model)), messages.ModelRefused, "[key]> (check the key in TEST_MODEL_KEY)")
		_, err := quietClient().Probe(t.Context(), model, 1)
		wantContains(t, err.Error(), "[key]>")
		model.APIKeyEnv = "TEST_UNSET_KEY"
		wantFailure(t, quietClient().Call(t.Context(), hello(model)), messages.ModelRefused, "<> (TEST_UNSET_KEY is not set")
	}
}

func TestAServerThatCannotBeReached(t *testing.T) {
	t.Parallel()
	for _, api := range apis {
		model := serve(t, api, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		model.BaseURL = strings.Replace(model.BaseURL, "/v1", "/secret-path/v1", 1)
		reply := quietClient().Call(t.Context(), hello(model))
		wantFailure(t, reply, messages.ModelUnavailable, "check that the server at 127.0.0.1:")
		if strings.Contains(reply.Err.Message, "secret-path") {
			t.Errorf("the error shows the URL: %v", reply.Err)
		}
	}
	untrusted := httptest.NewUnstartedServer(streaming(openAIOkay))
	untrusted.StartTLS()
	defer untrusted.Close()
	reply := quietClient().Call(t.Context(), hello(messages.Model{API: messages.OpenAI, BaseURL: untrusted.URL, Name: "tiny"}))
	wantFailure(t, reply, messages.ModelRefused, "certificate")
}

func TestCancellingEndsACallThatHangs(t *testing.T) {
	t.Parallel()
	request := hello(modeltest.New(t, modeltest.InOrder(modeltest.Reply{Text: "so far", Hang: true})).Model())
	ctx, cancel := context.WithCancel(t.Context())
	request.OnText = func(string) { cancel() }
	reply := quietClient().Call(ctx, request)
	wantFailure(t, reply, messages.ModelIncomplete, "canceled")
	if reply.Text != "so far" {
		t.Errorf("the partial text is %q", reply.Text)
	}
}

func TestACallEndsAtItsLastEventThoughTheServerHoldsOn(t *testing.T) {
	t.Parallel()
	for _, api := range apis {
		wantAnswer(t, quietClient().Call(t.Context(), hello(serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			streaming(okay[api])(w, r)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}))), "ok")
	}
}

func TestCallsShareConnections(t *testing.T) {
	t.Parallel()
	const calls = 20
	for _, api := range apis {
		var peers sync.Map
		var connections atomic.Int32
		client, model := quietClient(), serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			if _, known := peers.LoadOrStore(r.RemoteAddr, true); !known {
				connections.Add(1)
			}
			streaming(okay[api])(w, r)
			_ = http.NewResponseController(w).Flush()
		})
		for range calls {
			wantAnswer(t, client.Call(t.Context(), hello(model)), "ok")
		}
		if connections.Load() > calls/2 {
			t.Errorf("%s: %d calls took %d connections", api, calls, connections.Load())
		}
	}
}

func TestAKeptConnectionThatProvesDeadIsReplaced(t *testing.T) {
	t.Parallel()
	for _, api := range apis {
		var peers sync.Map
		client, model := quietClient(), serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			if _, reused := peers.LoadOrStore(r.RemoteAddr, true); reused {
				panic(http.ErrAbortHandler)
			}
			streaming(okay[api])(w, r)
		})
		for range 3 {
			wantAnswer(t, client.Call(t.Context(), hello(model)), "ok")
		}
	}
}

func TestProbeNamesTheServersModelsWhenItLacksThisOne(t *testing.T) {
	t.Parallel()
	for _, api := range apis {
		_, err := quietClient().Probe(t.Context(), serve(t, api, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/models" {
				http.Error(w, `{"error":"model 'tiny' not found"}`, http.StatusNotFound)
				return
			}
			fmt.Fprint(w, `{"data":[{"id":"qwen3:8b"}]}`)
		}), 1)
		wantContains(t, fmt.Sprint(err), "not found", "The server lists: qwen3:8b")
	}
}

func TestEveryShapeOfAReplyIsRead(t *testing.T) {
	t.Parallel()
	const call = `{"id":"a","function":{"name":"read","arguments":{"p":1}}}`
	for name, c := range map[string]struct {
		api   messages.ModelAPI
		body  string
		calls int
	}{
		"a list of blocks":            {messages.OpenAI, delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"o"},"k"]`) + done, 0},
		"one block":                   {messages.OpenAI, delta(`"content":{"type":"text","text":"ok"},"reasoning":{"a":1}`) + done, 0},
		"a closing tag alone":         {messages.OpenAI, content("Let me see.</think>\nok") + done, 0},
		"another tag":                 {messages.Ollama, `{"message":{"content":"[THINK]hm[/THINK]ok"},"done":true}`, 0},
		"a BOM and no blank lines":    {messages.OpenAI, "\ufeff" + strings.NewReplacer("\n\n", "\n", "data: ", "data:").Replace(openAIOkay), 0},
		"an event on several lines":   {messages.OpenAI, "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"ok\"}}]}\n\n" + done, 0},
		"chat, not streamed":          {messages.OpenAI, "{\n\"choices\":[{\"message\":{\"content\":\"ok\",\"tool_calls\":[" + call + "," + call + "]}}]}", 2},
		"Anthropic, not streamed":     {messages.Anthropic, `{"type":"message","content":[{"type":"text","text":"ok"},{"type":"tool_use","id":"a","name":"read","input":{"p":1}}]}`, 1},
		"Responses, not streamed":     {messages.Responses, `{"object":"response","error":null,"output":[{"type":"message","content":[{"type":"output_text","text":"ok"}]},{"type":"function_call","call_id":"a","name":"read","arguments":"{\"p\":1}"}]}`, 1},
		"Ollama's call, not streamed": {messages.Ollama, `{"message":{"content":"ok","tool_calls":[` + call + `]},"done":true}`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			reply := replyTo(t, c.api, c.body)
			wantAnswer(t, reply, "ok")
			if want := slices.Repeat([]messages.ToolCall{{ID: "a", Name: "read", Arguments: `{"p":1}`}}, c.calls); !slices.Equal(reply.Calls, want) {
				t.Errorf("the calls are %+v", reply.Calls)
			}
		})
	}
}

func TestAReplyThatEndsBadlyIsAFailure(t *testing.T) {
	t.Parallel()
	const piece = `{"message":{"content":"so"}}` + "\n"
	started := event("response.output_text.delta", `,"delta":"so"`)
	for _, c := range []struct {
		api          messages.ModelAPI
		body, phrase string
	}{
		{messages.Ollama, piece, "closed before"},
		{messages.Ollama, piece + `{"done":true,"done_reason":"length"}`, "token limit"},
		{messages.Ollama, piece + `{"error":"runner died"}`, "runner died"},
		{messages.Responses, started, "closed before"},
		{messages.Responses, started + event("response.incomplete", `,"response":{"status":"incomplete"}`), "token limit"},
		{messages.Responses, started + event("response.incomplete", `,"response":{"incomplete_details":{"reason":"content_filter"}}`), "filter"},
		{messages.Responses, started + event("response.failed", `,"response":{"error":{"message":"fell over"}}`), "fell over"},
		{messages.Responses, started + event("error", `,"message":"fell over"`), "fell over"},
	} {
		wantFailure(t, replyTo(t, c.api, c.body), messages.ModelIncomplete, c.phrase)
	}
}

func TestAStreamOfCommentsIsBounded(t *testing.T) {
	t.Parallel()
	comments := strings.Repeat(": "+strings.Repeat("busy", 1000)+"\n\n", 16)
	endless := serve(t, messages.OpenAI, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, comments)
		}
	})
	wantFailure(t, quietClient().Call(t.Context(), hello(endless)), messages.ModelIncomplete, "over 64 MiB")
}

func TestTheScriptedServerRefusesWhatStrictTemplatesDo(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say("ok"))
	for phrase, last := range map[string]messages.ModelMessage{
		"alternate":       {Speaker: messages.SpeakerUser, Text: "again"},
		"is empty":        {Speaker: messages.SpeakerAssistant},
		"follow its call": {Speaker: messages.SpeakerTool, CallID: "a", Text: "x"},
		"every tool call": {Speaker: messages.SpeakerAssistant, Calls: []messages.ToolCall{{ID: "a", Name: "read"}}},
	} {
		request := hello(server.Model())
		request.Messages = append(request.Messages, last)
		wantFailure(t, quietClient().Call(t.Context(), request), messages.ModelRefused, phrase)
	}
}
