package model

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/pippa-runtime/pippa/messages"
)

// openAIHabits is how one server departs from the request that most accept.
// Each is learnt from a refusal, and kept until the node stops.
type openAIHabits struct {
	refusesMaxTokens bool
	refusesUsage     bool
	toolsOrReasoning bool
}

// learn reports whether the refusal showed a habit that was not known.
func (h *openAIHabits) learn(err error) bool {
	known := *h
	refusal, ok := errors.AsType[*serverError](err)
	refused := ok && (refusal.status == http.StatusBadRequest || refusal.status == http.StatusUnprocessableEntity) &&
		refusal.kind() == messages.ModelRefused
	switch {
	case errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated), refused && refusal.mentions("max_completion_tokens"):
		h.refusesMaxTokens = true
	case errors.Is(err, openai.ErrReasoningToolsRequireResponses):
		h.toolsOrReasoning = true
	case refused && refusal.mentions("stream_options", "include_usage"):
		h.refusesUsage = true
	}
	return *h != known
}

func (c *Client) streamOpenAI(ctx context.Context, request messages.ModelRequest, answer *answer) error {
	stream, err := c.openOpenAI(ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	return (&openAIReader{answer: answer, calls: map[fragmentKey]*partialCall{}}).read(stream)
}

func (c *Client) openOpenAI(ctx context.Context, request messages.ModelRequest) (*openai.ChatCompletionStream, error) {
	config := openai.DefaultConfig(apiKey(request.Model))
	config.BaseURL = strings.TrimRight(request.Model.BaseURL, "/")
	config.HTTPClient = c.transport
	// Keep-alive comments count as empty messages, and a slow model sends many.
	config.EmptyMessagesLimit = 20_000
	server := openai.NewClientWithConfig(config)

	learnt, _ := c.habits.Load(request.Model)
	habits, _ := learnt.(openAIHabits)
	for {
		stream, err := server.CreateChatCompletionStream(ctx, openAIRequest(request, habits))
		switch {
		case errors.Is(err, openai.ErrReasoningEffortUnsupported):
			return nil, unusable{openai.ErrReasoningToolsRequireResponses}
		case errors.Is(err, openai.ErrChatCompletionInvalidModel):
			return nil, unusable{errors.New("it is not a chat model")}
		case !habits.learn(err):
			return stream, err
		}
		c.habits.Store(request.Model, habits)
	}
}

func openAIRequest(request messages.ModelRequest, habits openAIHabits) openai.ChatCompletionRequest {
	wire := openai.ChatCompletionRequest{Model: request.Model.Name, Messages: openAIMessages(request)}
	if habits.refusesMaxTokens {
		wire.MaxCompletionTokens = request.MaxTokens
	} else {
		wire.MaxTokens = request.MaxTokens
	}
	if !habits.refusesUsage {
		wire.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if habits.toolsOrReasoning && len(request.Tools) > 0 {
		wire.ReasoningEffort = openai.ReasoningEffortNone
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	return wire
}

func openAIMessages(request messages.ModelRequest) []openai.ChatCompletionMessage {
	wire := make([]openai.ChatCompletionMessage, 0, len(request.Messages)+1)
	if request.System != "" {
		wire = append(wire, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: request.System})
	}
	for _, message := range request.Messages {
		next := openai.ChatCompletionMessage{
			Role:             string(message.Speaker),
			Content:          message.Text,
			ReasoningContent: thinkingFor(request.Model, message).Reasoning,
		}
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
