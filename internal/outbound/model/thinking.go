package model

import (
	"encoding/json"
	"reflect"

	"github.com/pippa-runtime/pippa/messages"
)

// thinking is what a server handed over with a reply and wants back with it.
// It is stored, so its fields keep their names. Only the model that wrote it gets it.
type thinking struct {
	// Entry identifies the model in data that has no Identity.
	Entry    string `json:"model,omitempty"`
	Identity string `json:"identity,omitempty"`

	Reasoning string `json:"reasoning,omitempty"`
	// Details is OpenRouter's reasoning_details.
	Details []json.RawMessage `json:"details,omitempty"`
	// Extra and CallExtras are Gemini's extra_content, of the message and of each call by its position.
	Extra      json.RawMessage         `json:"extra,omitempty"`
	CallExtras map[int]json.RawMessage `json:"call_extras,omitempty"`
	// Blocks is the reply in its own order, which Anthropic and the Responses API insist on.
	Blocks []block `json:"blocks,omitempty"`
	// Prefix is a digest of the request that Anthropic's signatures are tied to.
	Prefix string `json:"prefix,omitempty"`
}

type blockType string

const (
	textBlock       blockType = "text"
	thinkingBlock   blockType = "thinking"
	redactedBlock   blockType = "redacted_thinking"
	toolUseBlock    blockType = "tool_use"
	toolResultBlock blockType = "tool_result"
)

// block is a finished part of a reply. That of a tool call only keeps its place.
type block struct {
	Type      blockType `json:"type"`
	Text      string    `json:"text,omitempty"`
	Signature string    `json:"signature,omitempty"`
	// Item is a whole reasoning item of the Responses API, and Phase its label on a text.
	Item  json.RawMessage `json:"item,omitempty"`
	Phase string          `json:"phase,omitempty"`
}

func (t thinking) encode(model messages.Model) json.RawMessage {
	if reflect.ValueOf(t).IsZero() {
		return nil
	}
	t.Identity = identity(model)
	// Every raw field was decoded from JSON.
	encoded, _ := json.Marshal(t)
	return encoded
}

func thinkingFor(model messages.Model, message messages.ModelMessage) thinking {
	if len(message.Thinking) == 0 {
		return thinking{}
	}
	var t thinking
	err := json.Unmarshal(message.Thinking, &t)
	if err != nil || t.Identity != identity(model) && (t.Identity != "" || t.Entry != model.Entry) {
		return thinking{}
	}
	return t
}

// inOrder visits an assistant's message as its blocks lay it out. With none, the text comes before the calls.
func inOrder(message messages.ModelMessage, blocks []block, onBlock func(block), onCall func(messages.ToolCall)) {
	if len(blocks) == 0 {
		blocks = []block{{Type: textBlock, Text: message.Text}}
	}
	calls := message.Calls
	for _, past := range blocks {
		if past.Type != toolUseBlock {
			onBlock(past)
		} else if len(calls) > 0 {
			onCall(calls[0])
			calls = calls[1:]
		}
	}
	for _, call := range calls {
		onCall(call)
	}
}
