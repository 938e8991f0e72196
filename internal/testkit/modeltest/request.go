package modeltest

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/sashabaranov/go-openai"
)

// Message is one message of a request, with its Role, Content, ToolCalls and ToolCallID.
type Message = openai.ChatCompletionMessage

// Request is a call that the server received.
type Request struct {
	// Number counts the server's requests, from 1.
	Number int         `json:"-"`
	Body   []byte      `json:"-"`
	Header http.Header `json:"-"`
	// Done closes when the caller hangs up. A script that blocks should watch it.
	Done <-chan struct{} `json:"-"`

	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	Messages  []Message `json:"messages"`
	Tools     []struct {
		Function struct{ Name string } `json:"function"`
	} `json:"tools"`
}

// System is the system message's text.
func (r Request) System() string {
	if len(r.Messages) > 0 && r.Messages[0].Role == openai.ChatMessageRoleSystem {
		return r.Messages[0].Content
	}
	return ""
}

// Last is the newest message: its Role is "user" or "tool".
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// LastUser is the text of the newest user message.
func (r Request) LastUser() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == openai.ChatMessageRoleUser {
			return message.Content
		}
	}
	return ""
}

// ToolNames lists the tools on offer.
func (r Request) ToolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// check refuses what strict servers refuse.
func (r Request) check() error {
	var previous string
	var unanswered []openai.ToolCall
	for i, message := range r.Messages {
		isResult := message.Role == openai.ChatMessageRoleTool
		switch {
		case message.Role == openai.ChatMessageRoleSystem && i > 0:
			return fmt.Errorf("message %d: the system message must come first", i)
		case message.Content == "" && len(message.ToolCalls) == 0:
			return fmt.Errorf("message %d is empty", i)
		case isResult && (len(unanswered) == 0 || unanswered[0].ID != message.ToolCallID):
			return fmt.Errorf("message %d: a tool result must follow its call", i)
		case isResult:
			unanswered = unanswered[1:]
		case len(unanswered) > 0:
			return fmt.Errorf("message %d: the tool call before it has no result", i)
		case message.Role == previous:
			return fmt.Errorf("message %d: roles must alternate", i)
		default:
			unanswered = message.ToolCalls
		}
		previous = message.Role
	}
	if len(unanswered) > 0 || previous != openai.ChatMessageRoleUser && previous != openai.ChatMessageRoleTool {
		return errors.New("a request must end with a user message, or with a result for every tool call")
	}
	return nil
}
