package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Reply is what the server does with one request. The zero Reply is a
// finished answer with null content.
type Reply struct {
	Text string
	// Calls may leave their ids empty.
	Calls []messages.ToolCall
	// Reasoning is sent before the text, as reasoning_content.
	Reasoning string

	// ChunkRunes splits the text into chunks of that length, with Pause before each.
	ChunkRunes int
	Pause      time.Duration
	// Finish replaces the finish reason, with "length" for example.
	Finish string
	// Tokens replaces the usage, which is otherwise a token for every four bytes.
	Tokens  messages.Tokens
	NoUsage bool

	// Status, if set, makes the reply an HTTP error whose message is Text.
	Status            int
	RetryAfterSeconds int
	// Hang sends the text and then nothing, until the caller hangs up.
	Hang bool
	// CloseEarly sends the text and ends the stream with no last event.
	CloseEarly bool
}

// Call is a reply that calls one tool.
func Call(name, arguments string) Reply {
	return Reply{Calls: []messages.ToolCall{{Name: name, Arguments: arguments}}}
}

// Overflow is a refusal of a request that is too long for the model.
func Overflow() Reply {
	return Reply{Status: http.StatusBadRequest, Text: "the request exceeds the available context size"}
}

type (
	chunk struct {
		Choices []choice `json:"choices"`
	}
	choice struct {
		Delta        Message `json:"delta"`
		FinishReason string  `json:"finish_reason,omitempty"`
	}
)

func (r Reply) write(w http.ResponseWriter, request Request) {
	if r.Status != 0 {
		r.refuse(w)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	r.writeText(w, request)
	if r.Hang {
		_ = http.NewResponseController(w).Flush()
		<-request.Done
	}
	if r.Hang || r.CloseEarly {
		return
	}
	finish, written := "stop", len(r.Text)
	for i, call := range r.Calls {
		finish, written = "tool_calls", written+len(call.Arguments)
		sent := ToolCall{Index: i, ID: cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", request.Number, i))}
		sent.Function.Name, sent.Function.Arguments = call.Name, call.Arguments
		send(w, chunk{Choices: []choice{{Delta: Message{ToolCalls: []ToolCall{sent}}}}})
	}
	send(w, chunk{Choices: []choice{{FinishReason: cmp.Or(r.Finish, finish)}}})
	if !r.NoUsage {
		used := cmp.Or(r.Tokens, messages.Tokens{Input: len(request.Body)/4 + 1, Output: written/4 + 1})
		fmt.Fprintf(w, `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}}`+"\n\n",
			used.Input, used.Output, used.Cached)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (r Reply) refuse(w http.ResponseWriter) {
	if r.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(r.RetryAfterSeconds))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.Status)
	message, _ := json.Marshal(cmp.Or(r.Text, http.StatusText(r.Status)))
	fmt.Fprintf(w, `{"error":{"message":%s}}`, message)
}

func (r Reply) writeText(w http.ResponseWriter, request Request) {
	if r.Reasoning != "" {
		send(w, chunk{Choices: []choice{{Delta: Message{ReasoningContent: r.Reasoning}}}})
	}
	for piece := range slices.Chunk([]rune(r.Text), cmp.Or(r.ChunkRunes, len(r.Text)+1)) {
		if r.Pause > 0 {
			_ = http.NewResponseController(w).Flush()
			select {
			case <-time.After(r.Pause):
			case <-request.Done:
				return
			}
		}
		send(w, chunk{Choices: []choice{{Delta: Message{Content: string(piece)}}}})
	}
}

func send(w http.ResponseWriter, event chunk) {
	fmt.Fprint(w, "data: ")
	_ = json.NewEncoder(w).Encode(event)
	fmt.Fprint(w, "\n")
}
