package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// ollama is Ollama's own API. Unlike its /v1, it can set the window and forbid cutting a prompt.
type ollama struct{ bearer }

func (ollama) paths() paths {
	return paths{roots: []string{"/v1", "/api"}, chat: "/api/chat", models: "/v1/models"}
}

func (ollama) reader(_ messages.ModelRequest, answer *answer) eventReader {
	return &ollamaReader{answer: answer}
}

type (
	ollamaBody struct {
		Model    string          `json:"model"`
		Messages []ollamaMessage `json:"messages"`
		Tools    []functionTool  `json:"tools,omitempty"`
		Format   json.RawMessage `json:"format,omitempty"`
		Think    *bool           `json:"think,omitempty"`
		Stream   bool            `json:"stream"`
		// Truncate and Shift are sent as false. Either would drop the oldest messages in silence.
		Truncate bool `json:"truncate"`
		Shift    bool `json:"shift"`
		Options  struct {
			Window    int `json:"num_ctx,omitempty"`
			MaxTokens int `json:"num_predict,omitempty"`
		} `json:"options"`
	}
	ollamaMessage struct {
		Role       string       `json:"role"`
		Content    string       `json:"content"`
		Images     [][]byte     `json:"images,omitempty"`
		Thinking   string       `json:"thinking,omitempty"`
		ToolCalls  []ollamaCall `json:"tool_calls,omitempty"`
		ToolName   string       `json:"tool_name,omitempty"`
		ToolCallID string       `json:"tool_call_id,omitempty"`
	}
	ollamaCall struct {
		ID       string `json:"id,omitempty"`
		Function struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"function"`
	}
)

func (ollama) body(request messages.ModelRequest, known quirks) any {
	wire := ollamaBody{Model: request.Model.Name, Tools: functionTools(request.Tools), Format: request.Schema, Stream: true}
	// The window is the same in every request, because a change reloads the model.
	wire.Options.Window, wire.Options.MaxTokens = request.Model.Within(known.ModelLimits).ContextTokens, request.MaxTokens
	if known.thinks {
		wire.Think = new(request.Schema == nil)
	}
	if request.System != "" {
		wire.Messages = append(wire.Messages, ollamaMessage{Role: "system", Content: request.System})
	}
	toolNames := map[string]string{}
	for _, message := range request.Messages {
		next := ollamaMessage{Role: string(message.Speaker), Content: message.Text, Thinking: thinkingFor(request.Model, message).Reasoning}
		next.Images = ollamaImages(message)
		if message.Speaker == messages.SpeakerTool {
			next.Content, next.ToolName, next.ToolCallID = resultText(message), toolNames[message.CallID], message.CallID
		}
		for _, call := range message.Calls {
			past := ollamaCall{ID: call.ID}
			past.Function.Name, past.Function.Arguments = identifier(call.Name), json.RawMessage(argumentsObject(call))
			next.ToolCalls, toolNames[call.ID] = append(next.ToolCalls, past), past.Function.Name
		}
		wire.Messages = append(wire.Messages, next)
	}
	return wire
}

type ollamaReader struct {
	answer    *answer
	reasoning strings.Builder
	reason    string
}

func (r *ollamaReader) take(data []byte) (bool, error) {
	var event struct {
		Message ollamaMessage
		Error   *json.RawMessage
		Done    bool
		Reason  string `json:"done_reason"`
		Input   int    `json:"prompt_eval_count"`
		Output  int    `json:"eval_count"`
	}
	err := decodeEvent(data, &event)
	if err != nil {
		return false, err
	}
	if event.Error != nil {
		return false, readServerError(http.StatusOK, data)
	}
	size := len(event.Message.Content) + len(event.Message.Thinking)
	for _, call := range event.Message.ToolCalls {
		var arguments argumentsText
		// This reads any JSON, and leaves absent arguments empty.
		_ = json.Unmarshal(call.Function.Arguments, &arguments)
		r.answer.startCall(call.ID, call.Function.Name).arguments.WriteString(string(arguments))
		size += partOverhead + len(call.ID) + len(call.Function.Name) + len(arguments)
	}
	err = r.answer.grow(size)
	if err != nil {
		return false, err
	}
	r.reasoning.WriteString(event.Message.Thinking)
	r.answer.text.add(event.Message.Content)
	r.reason, r.answer.tokens = event.Reason, messages.Tokens{Input: event.Input, Output: event.Output}
	return event.Done, nil
}

func (r *ollamaReader) finished() bool { return false }

func (r *ollamaReader) end() error {
	if r.reason == "length" {
		return errTokenLimit
	}
	if len(r.answer.calls) > 0 {
		r.answer.thinking.Reasoning = r.reasoning.String()
	}
	return nil
}

// describe asks Ollama once for a model's window and abilities. If that fails,
// the chat that follows fails the same way and reports it.
func (c *Client) describe(ctx context.Context, model messages.Model) {
	if model.API != messages.Ollama || c.quirksOf(model).described {
		return
	}
	var shown struct {
		Capabilities []string
		Info         map[string]json.RawMessage `json:"model_info"`
	}
	err := c.fetch(ctx, model, ollama{}, "/api/show", []byte(`{"model":`+string(jsonString(model.Name))+`}`), &shown)
	if err != nil {
		return
	}
	var architecture string
	var window int
	// A model that Ollama only relays has neither, and its window stays unknown.
	_ = json.Unmarshal(shown.Info["general.architecture"], &architecture)
	_ = json.Unmarshal(shown.Info[architecture+".context_length"], &window)
	c.learn(model, func(q *quirks) {
		q.described, q.ContextTokens = true, cmp.Or(window, q.ContextTokens)
		q.NoTools = len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, "tools")
		q.NoPictures = len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, "vision")
		q.thinks = slices.Contains(shown.Capabilities, "thinking")
	})
}
