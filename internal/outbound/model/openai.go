package model

import (
	"encoding/json"

	"github.com/pippa-runtime/pippa/messages"
)

// chatCompletions is OpenAI's older API, which most other servers speak too.
type chatCompletions struct{ bearer }

func (chatCompletions) paths() paths { return paths{chat: "/chat/completions", models: "/models"} }

func (chatCompletions) reader(_ messages.ModelRequest, answer *answer) eventReader {
	return &openAIReader{answer: answer, calls: map[fragmentKey]*partialCall{}}
}

type (
	openAIBody struct {
		Model               string          `json:"model"`
		Messages            []openAIMessage `json:"messages"`
		Tools               []functionTool  `json:"tools,omitempty"`
		MaxTokens           int             `json:"max_tokens,omitempty"`
		MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
		ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
		ResponseFormat      *openAIFormat   `json:"response_format,omitempty"`
		Stream              bool            `json:"stream"`
		StreamOptions       json.RawMessage `json:"stream_options,omitempty"`
	}
	openAIMessage struct {
		Role string `json:"role"`
		// Content is a string, or a list of [openAIPart].
		Content    any               `json:"content,omitempty"`
		Reasoning  *string           `json:"reasoning_content,omitempty"`
		Details    []json.RawMessage `json:"reasoning_details,omitempty"`
		Extra      json.RawMessage   `json:"extra_content,omitempty"`
		ToolCalls  []openAICall      `json:"tool_calls,omitempty"`
		ToolCallID string            `json:"tool_call_id,omitempty"`
	}
	openAICall struct {
		ID       string          `json:"id"`
		Type     string          `json:"type"`
		Function functionCall    `json:"function"`
		Extra    json.RawMessage `json:"extra_content,omitempty"`
	}
	functionCall struct {
		Name      string        `json:"name"`
		Arguments argumentsText `json:"arguments"`
	}
	openAIFormat struct {
		Type   string      `json:"type"`
		Schema namedSchema `json:"json_schema"`
	}
	namedSchema struct {
		Name   string          `json:"name"`
		Schema json.RawMessage `json:"schema"`
		Strict bool            `json:"strict"`
	}
	functionTool struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	}
)

// unsignedCall is what Gemini takes in place of the signature of a call that it did not make.
const unsignedCall = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

func (chatCompletions) body(request messages.ModelRequest, known quirks) any {
	wire := openAIBody{Model: request.Model.Name, Stream: true, Messages: openAIMessages(request, known), Tools: functionTools(request.Tools)}
	// Some compatible servers ignore the newer name, so the older goes first.
	if known.noMaxTokens {
		wire.MaxCompletionTokens = request.MaxTokens
	} else {
		wire.MaxTokens = request.MaxTokens
	}
	if !known.noStreamOptions {
		wire.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	if known.noReasoningWithTools && len(request.Tools) > 0 {
		wire.ReasoningEffort = "none"
	}
	if request.Schema != nil {
		wire.ResponseFormat = &openAIFormat{"json_schema", namedSchema{"answer", request.Schema, true}}
	}
	return wire
}

func functionTools(tools []messages.ToolSpec) []functionTool {
	var wire []functionTool
	for _, tool := range tools {
		wire = append(wire, functionTool{"function", function{tool.Name, tool.Description, tool.Parameters}})
	}
	return wire
}

func openAIMessages(request messages.ModelRequest, known quirks) []openAIMessage {
	wire := make([]openAIMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		wire = append(wire, openAIMessage{Role: "system", Content: request.System})
	}
	for _, message := range request.Messages {
		switch message.Speaker {
		case messages.SpeakerAssistant:
			wire = append(wire, openAIAssistant(message, thinkingFor(request.Model, message), known))
		case messages.SpeakerTool:
			wire = append(wire, openAIMessage{Role: "tool", Content: resultText(message), ToolCallID: openAICallID(message.CallID, known)})
		case messages.SpeakerUser:
			wire = append(wire, openAIUser(message))
		}
	}
	return wire
}

func openAIAssistant(message messages.ModelMessage, past thinking, known quirks) openAIMessage {
	wire := openAIMessage{Role: "assistant", Details: past.Details, Extra: past.Extra}
	if message.Text != "" {
		wire.Content = message.Text
	}
	// Most servers want reasoning back only with the calls that it led to.
	if known.wantsReasoning || past.Reasoning != "" && len(message.Calls) > 0 {
		wire.Reasoning = new(past.Reasoning)
	}
	for i, call := range message.Calls {
		extra := past.CallExtras[i]
		// Of its own parallel calls, Gemini signs only the first.
		if known.wantsSignatures && len(past.CallExtras) == 0 {
			extra = json.RawMessage(unsignedCall)
		}
		wire.ToolCalls = append(wire.ToolCalls, openAICall{
			openAICallID(call.ID, known), "function", functionCall{identifier(call.Name), argumentsText(argumentsObject(call))}, extra,
		})
	}
	return wire
}

// openAICallID replaces an id that another model wrote and this server would refuse.
func openAICallID(id string, known quirks) string {
	const longest, short = 40, 9
	if known.wantsShortIDs || len(id) > longest {
		return messages.Digest(id)[:short]
	}
	return id
}
