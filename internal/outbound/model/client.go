// Package model calls language models, over the OpenAI-compatible API or
// Anthropic's. A call is one streamed attempt: retries and fallback belong to
// the turn, which decides from the error's kind.
package model

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

// Client is safe for concurrent use. It opens no connection before its first call.
type Client struct {
	log       *slog.Logger
	transport transport
	// habits holds the [openAIHabits] learnt of each [messages.Model].
	habits sync.Map
	// warned holds each [messages.Model] that was seen to cut a prompt.
	warned sync.Map
}

// NewClient returns a client that logs its warnings to log.
func NewClient(log *slog.Logger) *Client {
	return &Client{log: log, transport: newTransport()}
}

// Call sends the request and returns when the reply has ended or ctx has.
func (c *Client) Call(ctx context.Context, request messages.ModelRequest) messages.ModelReply {
	answer := &answer{onText: request.OnText}
	stream := c.streamOpenAI
	if request.Model.API == messages.Anthropic {
		stream = c.streamAnthropic
	}
	err := stream(ctx, request, answer)
	if err == nil {
		err = answer.check()
	}
	reply := messages.ModelReply{Text: answer.text.String(), Tokens: answer.tokens}
	if err != nil {
		reply.Err = classify(request.Model, err, answer.started())
		return reply
	}
	reply.Calls = answer.toolCalls()
	reply.Thinking = answer.thinking.seal(request.Model)
	c.warnIfPromptWasCut(request, reply.Tokens)
	return reply
}

// warnIfPromptWasCut catches servers such as Ollama, which drop the start of a
// long prompt and say nothing. An estimate is rough, so only a wide gap counts.
func (c *Client) warnIfPromptWasCut(request messages.ModelRequest, used messages.Tokens) {
	const smallestWindow = 2048
	if request.Estimate < smallestWindow || used.Input == 0 || used.Input*2 > request.Estimate {
		return
	}
	if _, before := c.warned.LoadOrStore(request.Model, true); !before {
		c.log.Warn("the model's server seems to cut long prompts; raise its context length, or lower context_tokens to match it",
			"model", request.Model.Entry, "sent_tokens", request.Estimate, "read_tokens", used.Input)
	}
}

func apiKey(model messages.Model) string { return strings.TrimSpace(os.Getenv(model.APIKeyEnv)) }
