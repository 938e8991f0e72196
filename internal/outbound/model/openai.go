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
	// Keep-alive comments count as empty messages, and a slow model sends many.
	config.EmptyMessagesLimit = 20_000

	learnt, _ := c.habits.Load(request.Model)
	habits, _ := learnt.(openAIHabits)
	for {
		body := openAIRequest(request, habits)
		config.HTTPClient = sending{c.transport, body}
		stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, body.forChecks())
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
