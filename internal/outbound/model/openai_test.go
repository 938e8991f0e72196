package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

const done = "data: [DONE]\n\n"

func delta(fields string) string { return `data: {"choices":[{"delta":{` + fields + `}}]}` + "\n\n" }

func content(text string) string { return delta(`"content":` + quoted(text)) }

func fragment(fields string) string { return delta(`"tool_calls":[{` + fields + `}]`) }

func finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\n"
}

var openAIOkay = content("ok") + finish("stop") + done

func TestRecordedLlamaStreams(t *testing.T) {
	t.Parallel()
	cut := replyTo(t, messages.OpenAI, recorded(t, "stream"))
	wantFailure(t, cut, messages.ModelIncomplete, "token limit")
	if want := (messages.Tokens{Input: 21, Output: 3, Cached: 20}); cut.Text != "~U6" || cut.Tokens != want {
		t.Errorf("got %q and %+v, want the partial text and the usage that follows the finish chunk", cut.Text, cut.Tokens)
	}
	if reply := replyTo(t, messages.OpenAI, recorded(t, "no-usage")); reply.Tokens != (messages.Tokens{}) || reply.Text != "~U" {
		t.Errorf("with no usage sent, got %+v", reply)
	}
	tool := replyTo(t, messages.OpenAI, recorded(t, "tool"))
	if len(tool.Calls) != 1 || tool.Calls[0].Name != "weather" || !json.Valid([]byte(tool.Calls[0].Arguments)) {
		t.Errorf("got %+v, want one whole call of weather", tool)
	}
	wantFailure(t, replyTo(t, messages.OpenAI, recorded(t, "tool-truncated")), messages.ModelIncomplete, "token limit")
}

func TestAStreamCutAtAnyByteBeforeItsFinishIsAFailure(t *testing.T) {
	t.Parallel()
	whole := content("Hello") + fragment(`"id":"a","function":{"name":"read","arguments":"{}"}`) + finish("tool_calls")
	for length := range len(whole) - 1 {
		reply := replyTo(t, messages.OpenAI, whole[:length])
		kind := messages.ModelIncomplete
		if reply.Text == "" {
			kind = messages.ModelUnavailable
		}
		wantFailure(t, reply, kind, "closed before its last event")
	}
}

func TestOpenAIEndings(t *testing.T) {
	t.Parallel()
	for name, stream := range map[string]string{
		"a finish reason and no last event": content("ok") + finish("stop"),
		"a last event and no finish reason": content("ok") + done,
		"CRLF and comments":                 strings.ReplaceAll(strings.Repeat(": busy\n\n", 400)+openAIOkay, "\n", "\r\n"),
		"reasoning_content":                 delta(`"reasoning_content":"hm"`) + openAIOkay,
		"reasoning":                         delta(`"reasoning":"hm"`) + openAIOkay,
		"a think block":                     content("\n<think>hm</think>\n\n") + openAIOkay,
	} {
		t.Run(name, func(t *testing.T) { wantAnswer(t, replyTo(t, messages.OpenAI, stream), "ok") })
	}
	for name, c := range map[string]struct{ stream, phrase string }{
		"null content":       {delta(`"content":null`) + finish("stop") + done, "empty"},
		"only reasoning":     {content("<think>CRON_OUTCOME: {}") + finish("stop") + done, "empty"},
		"filtered":           {content("so") + finish("content_filter") + done, "filter"},
		"an error event":     {content("so") + `data: {"error":{"message":"GPU fell over"}}` + "\n\n", "GPU fell over"},
		"an error in a body": {content("so") + `data: {"id":"1","error":{"message":"upstream"},"choices":[]}` + "\n\n" + done, "upstream"},
		"not JSON":           {content("so") + "data: {oops\n\n", "cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFailure(t, replyTo(t, messages.OpenAI, c.stream), messages.ModelIncomplete, c.phrase)
		})
	}
}

func TestToolCallFragments(t *testing.T) {
	t.Parallel()
	const readA, readB = `"function":{"name":"read","arguments":"{\"p\":"}`, `"function":{"name":"search","arguments":"{\"q\":"}`
	const endA, endB = `"function":{"arguments":"1}"}`, `"function":{"arguments":"2}"}`
	want := []messages.ToolCall{{ID: "a", Name: "read", Arguments: `{"p":1}`}, {ID: "b", Name: "search", Arguments: `{"q":2}`}}
	for name, fragments := range map[string][]string{
		"interleaved by index": {`"index":0,"id":"a",` + readA, `"index":1,"id":"b",` + readB, `"index":0,` + endA, `"index":1,` + endB},
		"no index":             {`"id":"a",` + readA, endA, `"id":"b",` + readB, endB},
		"one index for both":   {`"index":0,"id":"a",` + readA, `"index":0,` + endA, `"index":0,"id":"b",` + readB, `"index":0,` + endB},
		"the id every time":    {`"id":"a",` + readA, `"id":"a",` + endA, `"id":"b",` + readB, `"id":"b",` + endB},
		"interleaved by id":    {`"id":"a",` + readA, `"id":"b",` + readB, `"id":"a",` + endA, `"id":"b",` + endB},
		"objects for strings":  {`"id":"a","function":{"name":"read","arguments":{"p":1}}`, `"id":"b","function":{"name":"search","arguments":{"q":2}}`},
	} {
		for _, reason := range []string{"tool_calls", "stop"} {
			stream := ""
			for _, fields := range fragments {
				stream += fragment(fields)
			}
			if reply := replyTo(t, messages.OpenAI, stream+finish(reason)+done); !slices.Equal(reply.Calls, want) {
				t.Errorf("%s, ending in %s: got %+v", name, reason, reply)
			}
		}
	}
	calls := replyTo(t, messages.OpenAI, fragment(readA)+fragment(endA)+fragment(readB)+fragment(endB)+done).Calls
	if len(calls) != 2 || calls[0].ID == "" || calls[0].ID == calls[1].ID || calls[1].Arguments != want[1].Arguments {
		t.Errorf("with no ids and no index, got %+v", calls)
	}
}

func TestThinkBlockIsDroppedHoweverItIsSplit(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"<think>", "</think>", "<", "</", "think", " ", "\n", "é"}))
		whole := strings.Join(pieces.Draw(t, "pieces"), "")
		want := strings.TrimLeft(whole, " \n")
		if strings.HasPrefix(want, "<think>") {
			_, want, _ = strings.Cut(want, "</think>")
		} else if before, after, closed := strings.Cut(want, "</think>"); closed && !strings.Contains(before, "<think>") {
			want = after
		}
		want = strings.TrimLeft(want, " \n")
		got := ""
		text := answerText{holding: true, onText: func(piece string) { got += piece }}
		for piece := range slices.Chunk([]rune(whole), rapid.IntRange(1, 12).Draw(t, "size")) {
			text.add(string(piece))
		}
		text.finish()
		if got != want || text.String() != want {
			t.Fatalf("%q gave %q, want %q", whole, got, want)
		}
	})
}

func TestReasoningWithNoOpeningTagIsHeldBackOnceItHasBeenSeen(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.InOrder(modeltest.Reply{Text: "Let me see.</think>Hello.", ChunkRunes: 1}))
	client, request := quietClient(), hello(server.Model())
	wantAnswer(t, client.Call(t.Context(), request), "Hello.")
	streamed := ""
	request.OnText = func(piece string) { streamed += piece }
	wantAnswer(t, client.Call(t.Context(), request), "Hello.")
	if streamed != "Hello." {
		t.Errorf("streamed %q", streamed)
	}
	const quoting = "End it with `</think>`."
	wantAnswer(t, replyTo(t, messages.OpenAI, content(quoting)+done), quoting)
}

func TestARefusedOptionIsDroppedAndRemembered(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	model := serve(t, messages.OpenAI, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch body, _ := io.ReadAll(r.Body); {
		case bytes.Contains(body, []byte(`"max_tokens"`)):
			http.Error(w, `{"error":{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}}`, http.StatusBadRequest)
		case bytes.Contains(body, []byte("stream_options")):
			http.Error(w, `{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs"}]}`, http.StatusUnprocessableEntity)
		case bytes.Contains(body, []byte(`"max_completion_tokens":100`)):
			streaming(openAIOkay)(w, r)
		}
	})
	client := quietClient()
	for _, want := range []int32{3, 4} {
		wantAnswer(t, client.Call(t.Context(), hello(model)), "ok")
		if requests.Load() != want {
			t.Errorf("%d requests so far, want %d", requests.Load(), want)
		}
	}
}

func TestABadPastCallDoesNotSpoilLaterRequests(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say("fine"))
	request := hello(server.Model())
	request.Messages = append(request.Messages,
		messages.ModelMessage{Speaker: messages.SpeakerAssistant, Calls: []messages.ToolCall{{ID: "a", Name: "my tool", Arguments: `{"cut`}}},
		messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: "a"})
	wantAnswer(t, quietClient().Call(t.Context(), request), "fine")
	wantContains(t, string(server.Requests()[0].Body), `{"name":"my_tool","arguments":"{}"}`, "(no output)")
}

func TestReasoningGoesBackOnlyToItsOwnModel(t *testing.T) {
	t.Parallel()
	thinks := modeltest.Call("read", "{}")
	thinks.Reasoning = "let me look"
	server := modeltest.New(t, modeltest.InOrder(thinks, modeltest.Reply{Text: "seen"}))
	request := hello(server.Model())
	first := quietClient().Call(t.Context(), request)
	request.Messages = append(request.Messages,
		messages.ModelMessage{Speaker: messages.SpeakerAssistant, Calls: first.Calls, Thinking: first.Thinking},
		messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: first.Calls[0].ID, Text: "a file"})
	for entry, want := range map[string]string{modeltest.Name: "let me look", "other": ""} {
		request.Model.Name = entry
		wantAnswer(t, quietClient().Call(t.Context(), request), "seen")
		if seen := server.Requests(); seen[len(seen)-1].Messages[2].ReasoningContent != want {
			t.Errorf("%s was sent %s", entry, seen[len(seen)-1].Body)
		}
	}
}

func TestASilentlyCutPromptIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.InOrder(modeltest.Reply{Text: "ok", Tokens: messages.Tokens{Input: 4096, Output: 1}}))
	var log bytes.Buffer
	client, request := NewClient(slog.New(slog.NewTextHandler(&log, nil))), hello(server.Model())
	for _, step := range []struct{ estimate, warnings int }{{5000, 0}, {20_000, 1}, {21_000, 1}} {
		request.Estimate = step.estimate
		client.Call(t.Context(), request)
		if got := strings.Count(log.String(), "context_tokens"); got != step.warnings {
			t.Errorf("%d warnings after an estimate of %d, want %d", got, step.estimate, step.warnings)
		}
	}
}

func TestTheReplyLimit(t *testing.T) {
	t.Parallel()
	full := strings.Repeat(content(strings.Repeat("x", messages.MaxReplyBytes/4)), 4)
	if reply := replyTo(t, messages.OpenAI, full+done); reply.Err != nil || len(reply.Text) != messages.MaxReplyBytes {
		t.Errorf("at the limit, got %d bytes and %v", len(reply.Text), reply.Err)
	}
	wantFailure(t, replyTo(t, messages.OpenAI, full+content("x")+done), messages.ModelIncomplete, "4 MiB")
	endless := serve(t, messages.OpenAI, func(w http.ResponseWriter, r *http.Request) {
		for line := strings.Repeat("x", 1<<16); r.Context().Err() == nil; {
			fmt.Fprint(w, line)
		}
	})
	wantFailure(t, quietClient().Call(t.Context(), hello(endless)), messages.ModelIncomplete, "4 MiB")
}

func TestEveryPairOfThinkTagsIsDropped(t *testing.T) {
	t.Parallel()
	for _, tag := range thinkTags {
		var text answerText
		for _, letter := range tag.open + "Let me see." + tag.close + "Hello." {
			text.add(string(letter))
		}
		if text.String() != "Hello." {
			t.Errorf("%s gave %q", tag.open, text.String())
		}
	}
}
