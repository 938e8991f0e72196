// Package model calls language models, in four dialects. A call sends its
// request again only when a refusal has shown how to mend it. Other retries and
// the fallback belong to the turn, which decides from the error's kind.
package model

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/pippa-runtime/pippa/messages"
)

// Client is safe for concurrent use. It opens no connection before its first call.
type Client struct {
	log       *slog.Logger
	transport transport

	mu sync.Mutex
	// learnt holds each model's quirks by [identity], until the node stops.
	learnt map[string]quirks
}

// NewClient returns a client that logs its warnings to log.
func NewClient(log *slog.Logger) *Client {
	return &Client{log: log, transport: newTransport(), learnt: map[string]quirks{}}
}

// Call sends the request and returns when the reply has ended or ctx has.
func (c *Client) Call(ctx context.Context, request messages.ModelRequest) messages.ModelReply {
	model := request.Model
	c.describe(ctx, model)
	answer, err := c.send(ctx, request)
	if err == nil {
		err = answer.complete()
	}
	if answer.text.closedUnopened {
		c.learn(model, func(q *quirks) { q.templateOpensThinking = true })
	}
	reply := messages.ModelReply{Text: answer.text.String(), Tokens: answer.tokens, Limits: c.Limits(model), PicturesRefused: answer.noPictures}
	if err != nil {
		reply.Err = classify(model, err, answer.started())
		return reply
	}
	reply.Calls, reply.Thinking = answer.toolCalls(), answer.thinking.encode(model)
	c.warnIfPromptWasCut(request, reply.Tokens)
	return reply
}

// send tries the request until it is accepted, or a refusal teaches nothing new.
// It keeps what it learnt only if that worked, since a refusal can be misread.
func (c *Client) send(ctx context.Context, request messages.ModelRequest) (*answer, error) {
	model, known := request.Model, c.quirksOf(request.Model)
	if window := known.ContextTokens; window > 0 && window < model.ContextTokens && request.Estimate+request.MaxTokens > window {
		return &answer{}, windowTooSmall(window)
	}
	var lessons []lesson
	// The bound is for a server that states another limit each time.
	for tries := 0; ; tries++ {
		answer, err := c.attempt(ctx, request, known)
		refusal, refused := errors.AsType[*serverError](err)
		if !refused || answer.started() {
			if err == nil || answer.started() {
				c.learn(model, lessons...)
			}
			return answer, err
		}
		c.learn(model, refusal.window()...)
		next, remember := refusal.lesson(request, known)
		if next == nil || tries == len(refusalRules) {
			return answer, err
		}
		next(&known)
		if remember {
			lessons = append(lessons, next)
		}
	}
}

func (c *Client) attempt(ctx context.Context, request messages.ModelRequest, known quirks) (*answer, error) {
	answer := &answer{text: answerText{onText: request.OnText, holding: known.templateOpensThinking}, noPictures: known.NoPictures}
	speaks, body, err := encode(request, known)
	if err != nil {
		return answer, err
	}
	response, err := c.open(ctx, request.Model, speaks, speaks.paths().chat, body)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	return answer, readEvents(response, speaks.reader(known.adapt(request), answer))
}

func encode(request messages.ModelRequest, known quirks) (dialect, []byte, error) {
	speaks, err := dialectOf(request.Model, known)
	if err != nil {
		return nil, nil, err
	}
	// This encoder reads long text eight bytes at a time. It ignores omitzero, so wire structs use pointers.
	body, err := fastjson.Marshal(speaks.body(known.adapt(request), known))
	if err != nil {
		return nil, nil, unusable{fmt.Errorf("the request cannot be written: %w", err)}
	}
	return speaks, body, nil
}

func (c *Client) open(ctx context.Context, model messages.Model, speaks dialect, path string, body []byte) (*http.Response, error) {
	return c.transport.do(ctx, speaks.paths().address(model, path), speaks.header(model), body)
}

// Limits is what the model's server has told of it so far.
func (c *Client) Limits(model messages.Model) messages.ModelLimits {
	return c.quirksOf(model).ModelLimits
}

// Fit returns the model with a window no larger than its server's, asking the server if it can say.
func (c *Client) Fit(ctx context.Context, model messages.Model) messages.Model {
	c.describe(ctx, model)
	return model.Within(c.Limits(model))
}

func (c *Client) quirksOf(model messages.Model) quirks {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.learnt[identity(model)]
}

func (c *Client) learn(model messages.Model, lessons ...lesson) {
	if len(lessons) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.learnt[identity(model)]
	for _, apply := range lessons {
		apply(&known)
	}
	c.learnt[identity(model)] = known
}

// identity is the same for entries that name one model on one server.
func identity(model messages.Model) string {
	return messages.Digest(string(model.API), model.BaseURL, model.Name)[:16]
}

// warnIfPromptWasCut catches servers, such as Ollama's /v1, that drop the start
// of a long prompt and say nothing. An estimate is rough, so only a wide gap counts.
func (c *Client) warnIfPromptWasCut(request messages.ModelRequest, used messages.Tokens) {
	const smallestWindow = 2048
	model := request.Model
	if model.API == messages.Ollama || request.Estimate < smallestWindow || used.Input == 0 || used.Input*2 > request.Estimate {
		return
	}
	if known := c.quirksOf(model); !known.cutsPrompts && !known.NoTools {
		c.learn(model, func(q *quirks) { q.cutsPrompts = true })
		c.log.Warn("the model's server seems to cut long prompts; set api: ollama if it is Ollama, or lower context_tokens to match it",
			"model", model.Entry, "sent_tokens", request.Estimate, "read_tokens", used.Input)
	}
}

func apiKey(model messages.Model) string { return strings.TrimSpace(os.Getenv(model.APIKeyEnv)) }
