package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func event(kind, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
}

func part(index int, start string, deltas ...string) string {
	stream := event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":{%s}`, index, start))
	for _, fields := range deltas {
		stream += event("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":{%s}`, index, fields))
	}
	return stream + event("content_block_stop", fmt.Sprintf(`,"index":%d`, index))
}

func textPart(index int, text string) string {
	return part(index, `"type":"text","text":""`, `"type":"text_delta","text":`+quoted(text))
}

func stopping(reason string) string {
	return event("message_delta", `,"delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":7}`) + event("message_stop", "")
}

var (
	opening = event("message_start",
		`,"message":{"usage":{"input_tokens":5,"cache_creation_input_tokens":30,"cache_read_input_tokens":200,"output_tokens":1}}`)
	anthropicOkay = opening + event("ping", "") + textPart(0, "ok") + stopping("end_turn")
)

func TestRecordedAnthropicStream(t *testing.T) {
	t.Parallel()
	reply := replyTo(t, messages.Anthropic, recorded(t, "anthropic"))
	wantFailure(t, reply, messages.ModelIncomplete, "token limit")
	if want := (messages.Tokens{Input: 21, Output: 2, Cached: 20}); reply.Text != "L)" || reply.Tokens != want {
		t.Errorf("got %q and %+v", reply.Text, reply.Tokens)
	}
}

func TestAnthropicStopReasons(t *testing.T) {
	t.Parallel()
	for reason, phrase := range map[string]string{
		"end_turn": "", "stop_sequence": "", "tool_use": "",
		"max_tokens": "token limit", "pause_turn": "paused", "refusal": "filter", "model_context_window_exceeded": "window",
	} {
		reply := replyTo(t, messages.Anthropic, opening+textPart(0, "ok")+stopping(reason))
		if phrase == "" {
			wantAnswer(t, reply, "ok")
		} else {
			wantFailure(t, reply, messages.ModelIncomplete, phrase)
		}
		if want := (messages.Tokens{Input: 235, Output: 7, Cached: 200}); reply.Tokens != want {
			t.Errorf("%s: got %+v, want %+v", reason, reply.Tokens, want)
		}
	}
}

func TestAnthropicStreamThatBreaks(t *testing.T) {
	t.Parallel()
	overloaded := event("error", `,"error":{"type":"overloaded_error","message":"Overloaded"}`)
	wantFailure(t, replyTo(t, messages.Anthropic, opening+overloaded), messages.ModelUnavailable, "tiny: Overloaded")
	wantFailure(t, replyTo(t, messages.Anthropic, opening+textPart(0, "so")+overloaded), messages.ModelIncomplete, "Overloaded")
	wantFailure(t, replyTo(t, messages.Anthropic, opening), messages.ModelUnavailable, "closed before")
	wantFailure(t, replyTo(t, messages.Anthropic, opening+textPart(0, "so")), messages.ModelIncomplete, "closed before")
	wantFailure(t, replyTo(t, messages.Anthropic, opening+stopping("end_turn")), messages.ModelIncomplete, "empty")
}

// sent is a request as the server reads it.
type sent struct {
	MaxTokens int `json:"max_tokens"`
	System    []sentBlock
	Messages  []struct {
		Role    string
		Content []sentBlock
	}
}

type sentBlock struct {
	Type, ID, Text, Thinking, Signature, Data string
	ToolUseID                                 string          `json:"tool_use_id"`
	CacheControl                              json.RawMessage `json:"cache_control"`
}

func send(t *testing.T, change func(*messages.ModelRequest)) (request sent, body string) {
	t.Helper()
	handler, bodies := recording(anthropicOkay)
	call := hello(serve(t, messages.Anthropic, handler))
	change(&call)
	wantAnswer(t, quietClient().Call(t.Context(), call), "ok")
	body = <-bodies
	if err := json.Unmarshal([]byte(body), &request); err != nil {
		t.Fatal(err)
	}
	return request, body
}

func TestThinkingGoesBackUnchangedWithinAToolLoop(t *testing.T) {
	t.Parallel()
	handler, bodies := recording(opening +
		part(0, `"type":"thinking","thinking":""`, `"type":"thinking_delta","thinking":"Look <first>."`, `"type":"signature_delta","signature":"sig"`) +
		textPart(1, "Looking.") +
		part(2, `"type":"tool_use","id":"a","name":"read","input":{}`, `"type":"input_json_delta","partial_json":"{\"p\""`, `"type":"input_json_delta","partial_json":":1}"`) +
		part(3, `"type":"redacted_thinking","data":"opaque"`) +
		part(4, `"type":"tool_use","id":"b","name":"status","input":{}`) + stopping("tool_use"))
	model := serve(t, messages.Anthropic, handler)
	reply := quietClient().Call(t.Context(), hello(model))
	<-bodies
	wantAnswer(t, reply, "Looking.")
	if want := []messages.ToolCall{{ID: "a", Name: "read", Arguments: `{"p":1}`}, {ID: "b", Name: "status", Arguments: "{}"}}; !slices.Equal(reply.Calls, want) {
		t.Fatalf("got %+v", reply.Calls)
	}
	const kept, dropped = "thinking:Look <first>.sig text:Looking. tool_use:a redacted_thinking:opaque tool_use:b ", "text:Looking. tool_use:a tool_use:b "
	for entry, c := range map[string]struct {
		change func(*messages.ModelRequest)
		want   string
	}{
		"the same model":   {func(*messages.ModelRequest) {}, kept},
		"another model":    {func(r *messages.ModelRequest) { r.Model.Name = "other" }, dropped},
		"a changed prefix": {func(r *messages.ModelRequest) { r.System = "Be long." }, dropped},
		"a later turn":     {func(r *messages.ModelRequest) { r.Messages = append(r.Messages, r.Messages[0]) }, dropped},
		"data with only an entry's name": {func(r *messages.ModelRequest) {
			r.Messages[1].Thinking = json.RawMessage(`{"model":"default","blocks":[{"type":"thinking","text":"hm","signature":"S"}]}`)
		}, "thinking:hmS tool_use:a tool_use:b "},
	} {
		next, want := hello(model), c.want
		next.Messages = append(next.Messages,
			messages.ModelMessage{Speaker: messages.SpeakerAssistant, Text: reply.Text, Calls: reply.Calls, Thinking: reply.Thinking},
			messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: "a"}, messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: "b"})
		c.change(&next)
		quietClient().Call(t.Context(), next)
		var request sent
		err := json.Unmarshal([]byte(<-bodies), &request)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, b := range request.Messages[1].Content {
			got += b.Type + ":" + b.Thinking + b.Signature + b.Text + b.Data + b.ID + " "
		}
		if got != want {
			t.Errorf("%s was sent %q, want %q", entry, got, want)
		}
	}
}

func TestEachToolUseHasItsResultInTheNextUserMessage(t *testing.T) {
	t.Parallel()
	// Another server wrote these calls: their id is repeated, and is not plain.
	call := messages.ToolCall{ID: "functions.read:0", Name: "read", Arguments: "not JSON"}
	result := messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: call.ID, Text: "outcome unknown", Failed: true}
	request, body := send(t, func(r *messages.ModelRequest) {
		for range 2 {
			r.Messages = append(r.Messages, messages.ModelMessage{Speaker: messages.SpeakerAssistant, Text: "\n", Calls: []messages.ToolCall{call, call}},
				result, result, messages.ModelMessage{Speaker: messages.SpeakerUser, Text: "hi"})
		}
	})
	wantContains(t, body, `"input":{}`, `"is_error":true`)
	ids := map[string]bool{}
	for i := 1; i < len(request.Messages); i += 2 {
		uses, results := request.Messages[i].Content, request.Messages[i+1].Content
		if len(uses) != 2 || len(results) != 3 || results[2].Text != "hi" {
			t.Fatalf("message %d and the next are wrong in %s", i, body)
		}
		for j, use := range uses {
			ids[use.ID] = true
			if use.ID != results[j].ToolUseID || strings.ContainsAny(use.ID, ".:") {
				t.Errorf("the call %q has the result %q", use.ID, results[j].ToolUseID)
			}
		}
	}
	if len(ids) != 4 {
		t.Errorf("the ids are %v, want four", ids)
	}
}

func TestCacheMarks(t *testing.T) {
	t.Parallel()
	const schema = `{"type":"object","properties":{"path":{"type":"string"}},"additionalProperties":false}`
	long := func(r *messages.ModelRequest) {
		r.MaxTokens, r.Tools = 0, []messages.ToolSpec{{Name: "read", Parameters: json.RawMessage(schema)}}
		for range 10 {
			r.Messages = append(r.Messages, messages.ModelMessage{Speaker: messages.SpeakerAssistant, Text: "yes"}, r.Messages[0])
		}
	}
	request, body := send(t, long)
	wantContains(t, body, `"input_schema":`+schema)
	if request.MaxTokens == 0 {
		t.Error("max_tokens is required, and was not sent")
	}
	for name, marked := range map[string]sentBlock{
		"the system message": request.System[0], "this request's end": request.Messages[20].Content[0], "the last one's": request.Messages[18].Content[0],
	} {
		if marked.CacheControl == nil {
			t.Errorf("%s has no cache mark", name)
		}
	}
	if marks := strings.Count(body, "cache_control"); marks > 4 {
		t.Errorf("%d cache marks, and the API takes four", marks)
	}
	if _, body := send(t, func(r *messages.ModelRequest) { r.Purpose = messages.ForSummary }); strings.Contains(body, "cache_control") {
		t.Errorf("a summary pays to fill a cache that nothing reads: %s", body)
	}
}
