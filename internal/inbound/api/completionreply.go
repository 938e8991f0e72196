package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/messages"
)

type (
	chatReply struct {
		ID      string       `json:"id"`
		Object  string       `json:"object"`
		Created int64        `json:"created"`
		Model   chatModel    `json:"model"`
		Choices []chatChoice `json:"choices"`
		Usage   *chatUsage   `json:"usage,omitempty"`
	}
	chatChoice struct {
		Index   int       `json:"index"`
		Message *chatText `json:"message,omitempty"`
		Delta   *chatText `json:"delta,omitempty"`
		Finish  *string   `json:"finish_reason"`
	}
	chatText struct {
		Role    string `json:"role,omitempty"`
		Content string `json:"content"`
	}
	chatUsage struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
		Total  int `json:"total_tokens"`
	}
)

// chatProblem is the API's usual problem, with its detail also where OpenAI's clients look for it.
type chatProblem struct {
	*huma.ErrorModel
	ForClient struct {
		Message string `json:"message"`
		Type    string `json:"type"`
	} `json:"error"`
}

func newChatProblem(status int, detail string) *chatProblem {
	problem := &chatProblem{ErrorModel: &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: detail}}
	problem.ForClient.Message, problem.ForClient.Type = detail, "invalid_request_error"
	if status >= http.StatusInternalServerError {
		problem.ForClient.Type = "server_error"
	}
	return problem
}

func chatProblemOf(err error) *chatProblem {
	problem, _ := errors.AsType[huma.StatusError](asProblem(err))
	return newChatProblem(problem.GetStatus(), problem.Error())
}

func asChatProblem(err error) error {
	if err == nil {
		return nil
	}
	return chatProblemOf(err)
}

// completion writes one answer to a chat client. A stream opens with its first
// text, so that a failure before then still has its status.
type completion struct {
	w       http.ResponseWriter
	asked   chatRequest
	id      string
	created int64
	tokens  messages.Tokens

	opened bool
	// paragraph is what has streamed since the last tool call.
	paragraph strings.Builder
}

// say streams text, if the client asked for a stream.
func (c *completion) say(text string) {
	if !c.asked.Stream {
		return
	}
	delta := &chatText{Content: text}
	if !c.opened {
		c.opened, delta.Role = true, "assistant"
		(&eventStream{w: c.w}).begin()
	}
	c.paragraph.WriteString(text)
	c.chunk([]chatChoice{{Delta: delta}}, nil)
}

func (c *completion) endParagraph() {
	if c.paragraph.Len() > 0 {
		c.say("\n\n")
		c.paragraph.Reset()
	}
}

func (c *completion) chunk(choices []chatChoice, usage *chatUsage) {
	c.event(chatReply{c.id, "chat.completion.chunk", c.created, c.asked.Model, choices, usage})
}

// event ignores a failed write, which ends the request's context.
func (c *completion) event(value any) {
	data, _ := json.Marshal(value)
	fmt.Fprintf(c.w, "data: %s\n\n", data)
	_ = http.NewResponseController(c.w).Flush()
}

func (c *completion) end(answer string, err error) {
	usage := &chatUsage{c.tokens.Input, c.tokens.Output, c.tokens.Total()}
	switch {
	case err != nil && c.opened:
		c.event(chatProblemOf(err))
	case err != nil:
		problem := chatProblemOf(err)
		// OpenAI's libraries would otherwise ask again, and a turn that failed may have used its tools.
		c.w.Header().Set("X-Should-Retry", "false")
		writeJSON(c.w, problem.Status, "application/problem+json", problem)
	case c.asked.Stream:
		c.sayRest(answer)
		c.chunk([]chatChoice{{Delta: &chatText{}, Finish: new("stop")}}, nil)
		if c.asked.Options.Usage {
			c.chunk([]chatChoice{}, usage)
		}
		fmt.Fprint(c.w, "data: [DONE]\n\n")
	default:
		choice := chatChoice{Message: &chatText{"assistant", answer}, Finish: new("stop")}
		writeJSON(c.w, http.StatusOK, "application/json", chatReply{c.id, "chat.completion", c.created, c.asked.Model, []chatChoice{choice}, usage})
	}
}

// sayRest completes what has streamed. Where that turned out to be reasoning, the answer follows it whole.
func (c *completion) sayRest(answer string) {
	shown := c.paragraph.String()
	rest, continues := strings.CutPrefix(answer, strings.TrimSpace(shown))
	if !continues {
		c.endParagraph()
	}
	c.say(strings.TrimPrefix(rest, shown[len(strings.TrimRight(shown, " \n")):]))
}

type result[T any] struct {
	value T
	err   error
}

// relay shows events until the work has ended. A channel that closes fell behind, and the answer's end makes up for it.
func relay[Event, T any](ctx context.Context, out *completion, events <-chan Event, ended <-chan result[T], show func(Event)) (T, error) {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case event, open := <-events:
			if open {
				show(event)
			} else {
				events = nil
			}
		case <-beat.C:
			out.say("")
		case got := <-ended:
			for range len(events) {
				show(<-events)
			}
			return got.value, got.err
		case <-ctx.Done():
			var none T
			return none, messages.Unavailable.Errorf("the node stopped waiting for the answer: %v", context.Cause(ctx))
		}
	}
}
