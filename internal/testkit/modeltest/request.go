package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// Message is one message of a request, or a piece of a reply.
type Message struct {
	Role             string     `json:"role,omitempty"`
	Content          string     `json:"content,omitempty"`
	ReasoningContent string     `json:"reasoning_content,omitempty"`
	ToolCalls        []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID       string     `json:"tool_call_id,omitempty"`
	// Pictures are the data: addresses in a content that came as parts.
	Pictures []string `json:"-"`
}

// UnmarshalJSON takes a content that is a text, or a list of texts and pictures.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	if json.Unmarshal(data, (*plain)(m)) == nil {
		return nil
	}
	mixed := struct {
		*plain
		Content []struct {
			Text  string               `json:"text"`
			Image struct{ URL string } `json:"image_url"`
		} `json:"content"`
	}{plain: (*plain)(m)}
	err := json.Unmarshal(data, &mixed)
	for _, part := range mixed.Content {
		m.Content += part.Text
		if part.Image.URL != "" {
			m.Pictures = append(m.Pictures, part.Image.URL)
		}
	}
	return err
}

// ToolCall is one call in a message.
type ToolCall struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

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
	if len(r.Messages) > 0 && r.Messages[0].Role == "system" {
		return r.Messages[0].Content
	}
	return ""
}

// Last is the newest message: its Role is "user" or "tool".
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// LastUser is the text of the newest user message.
func (r Request) LastUser() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == "user" {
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
	var unanswered []ToolCall
	for i, message := range r.Messages {
		isResult := message.Role == "tool"
		switch {
		case message.Role == "system" && i > 0:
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
	if len(unanswered) > 0 || previous != "user" && previous != "tool" {
		return errors.New("a request must end with a user message, or with a result for every tool call")
	}
	return nil
}
