package model

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/sashabaranov/go-openai"

	"github.com/pippa-runtime/pippa/messages"
)

// openAIBody is the SDK's request, with plain types for its two long lists. The
// SDK's own encode each entry and then parse it again, which was a fifth of a turn's work.
type openAIBody struct {
	openai.ChatCompletionRequest
	Messages []openAIMessage `json:"messages"`
	Tools    []openAITool    `json:"tools,omitempty"`
}

type openAIMessage struct {
	Role       string            `json:"role"`
	Content    string            `json:"content,omitempty"`
	Reasoning  string            `json:"reasoning_content,omitempty"`
	ToolCalls  []openai.ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
}

type openAITool struct {
	Type     openai.ToolType           `json:"type"`
	Function openai.FunctionDefinition `json:"function"`
}

// forChecks is as much of the request as the SDK needs to say whether the model takes it.
func (b openAIBody) forChecks() openai.ChatCompletionRequest {
	request := b.ChatCompletionRequest
	if len(b.Tools) > 0 {
		request.Tools = []openai.Tool{{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{}}}
	}
	return request
}

// sending puts its body in place of the one that the SDK made.
type sending struct {
	transport
	body openAIBody
}

func (s sending) Do(request *http.Request) (*http.Response, error) {
	body, err := json.Marshal(s.body)
	if err != nil {
		return nil, err
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return s.transport.Do(request)
}

func openAIRequest(request messages.ModelRequest, habits openAIHabits) openAIBody {
	wire := openAIBody{Messages: openAIMessages(request)}
	wire.Model, wire.Stream = request.Model.Name, true
	if habits.refusesMaxTokens {
		wire.MaxCompletionTokens = request.MaxTokens
	} else {
		wire.MaxTokens = request.MaxTokens //nolint:staticcheck // Compatible servers ignore its successor.
	}
	if !habits.refusesUsage {
		wire.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if habits.toolsOrReasoning && len(request.Tools) > 0 {
		wire.ReasoningEffort = openai.ReasoningEffortNone
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, openAITool{
			openai.ToolTypeFunction, openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	return wire
}

func openAIMessages(request messages.ModelRequest) []openAIMessage {
	wire := make([]openAIMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		wire = append(wire, openAIMessage{Role: openai.ChatMessageRoleSystem, Content: request.System})
	}
	for _, message := range request.Messages {
		next := openAIMessage{Role: string(message.Speaker), Content: message.Text, Reasoning: thinkingFor(request.Model, message).Reasoning}
		if message.Speaker == messages.SpeakerTool {
			next.ToolCallID, next.Content = message.CallID, resultText(message)
		}
		for _, call := range message.Calls {
			next.ToolCalls = append(next.ToolCalls, openai.ToolCall{
				ID:       call.ID,
				Type:     openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: identifier(call.Name), Arguments: argumentsObject(call)},
			})
		}
		wire = append(wire, next)
	}
	return wire
}
