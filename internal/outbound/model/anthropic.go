package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// defaultMaxTokens stands in when a request has no limit, because this API requires one.
const defaultMaxTokens = 4096

type (
	anthropicBody struct {
		Model     string             `json:"model"`
		MaxTokens int                `json:"max_tokens"`
		Stream    bool               `json:"stream"`
		Tools     []anthropicTool    `json:"tools,omitempty"`
		System    []anthropicBlock   `json:"system,omitempty"`
		Messages  []anthropicMessage `json:"messages"`
	}
	anthropicTool struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		InputSchema json.RawMessage `json:"input_schema"`
	}
	anthropicMessage struct {
		Role    messages.Speaker `json:"role"`
		Content []anthropicBlock `json:"content"`
	}
	// anthropicBlock is a part of a message, sent or received.
	anthropicBlock struct {
		Type blockType `json:"type"`
		Text string    `json:"text,omitempty"`
		// Thinking must be present in a thinking block, even when it is empty.
		Thinking     *string         `json:"thinking,omitempty"`
		Signature    string          `json:"signature,omitempty"`
		Data         string          `json:"data,omitempty"`
		ID           string          `json:"id,omitempty"`
		Name         string          `json:"name,omitempty"`
		Input        json.RawMessage `json:"input,omitempty"`
		ToolUseID    string          `json:"tool_use_id,omitempty"`
		Content      json.RawMessage `json:"content,omitempty"`
		IsError      bool            `json:"is_error,omitempty"`
		CacheControl json.RawMessage `json:"cache_control,omitempty"`
	}
)

func (c *Client) streamAnthropic(ctx context.Context, request messages.ModelRequest, answer *answer) error {
	body, err := json.Marshal(anthropicRequest(request))
	if err != nil {
		return err
	}
	call, err := http.NewRequestWithContext(ctx, http.MethodPost, anthropicRoot(request.Model)+"v1/messages", strings.NewReader(string(body)))
	if err != nil {
		return err
	}
	call.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {apiKey(request.Model)}}
	response, err := c.transport.Do(call)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return readEvents(response, &anthropicReader{answer: answer, byIndex: map[int]*openBlock{}})
}

// anthropicRoot accepts base_url with or without the /v1 that other servers want.
func anthropicRoot(model messages.Model) string {
	return strings.TrimSuffix(strings.TrimRight(model.BaseURL, "/"), "/v1") + "/"
}

func anthropicRequest(request messages.ModelRequest) anthropicBody {
	wire := anthropicBody{
		Model: request.Model.Name, MaxTokens: cmp.Or(request.MaxTokens, defaultMaxTokens), Stream: true,
		System: appendText(nil, request.System), Messages: anthropicMessages(request),
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, anthropicTool{tool.Name, tool.Description, tool.Parameters})
	}
	// Writing to the cache costs extra, and nothing ever follows a summary's request.
	if request.Purpose != messages.ForSummary {
		wire.markForCache()
	}
	return wire
}

// markForCache uses three of the four marks that a request may have. One
// covers the tools and the system message, and outlives a summary. One is where
// this request ends. One is where the last request ended, in case that is
// further back than the server looks by itself.
func (b *anthropicBody) markForCache() {
	mark := json.RawMessage(`{"type":"ephemeral"}`)
	if len(b.System) > 0 {
		b.System[0].CacheControl = mark
	}
	for i := len(b.Messages) - 1; i >= max(0, len(b.Messages)-3); i -= 2 {
		if message := b.Messages[i]; message.Role == messages.SpeakerUser {
			message.Content[len(message.Content)-1].CacheControl = mark
		}
	}
}

// anthropicMessages puts the results of an assistant's calls, and any text that
// follows them, into the one user message that must come next.
func anthropicMessages(request messages.ModelRequest) []anthropicMessage {
	var wire []anthropicMessage
	ids := callIDs{taken: map[string]bool{}, waiting: map[string][]string{}}
	for _, message := range request.Messages {
		next := anthropicMessage{Role: messages.SpeakerUser}
		switch message.Speaker {
		case messages.SpeakerAssistant:
			next = anthropicMessage{messages.SpeakerAssistant, assistantContent(request.Model, message, ids)}
		case messages.SpeakerTool:
			text, _ := json.Marshal(resultText(message))
			next.Content = []anthropicBlock{{Type: toolResultBlock, ToolUseID: ids.forResult(message.CallID), Content: text, IsError: message.Failed}}
		case messages.SpeakerUser:
			next.Content = appendText(nil, message.Text)
		}
		if last := len(wire) - 1; last >= 0 && wire[last].Role == next.Role {
			wire[last].Content = append(wire[last].Content, next.Content...)
		} else if len(next.Content) > 0 {
			wire = append(wire, next)
		}
	}
	return wire
}

func assistantContent(model messages.Model, message messages.ModelMessage, ids callIDs) []anthropicBlock {
	var content []anthropicBlock
	calls := message.Calls
	nextCall := func() {
		content = append(content, anthropicBlock{
			Type: toolUseBlock, ID: ids.forCall(calls[0].ID), Name: identifier(calls[0].Name), Input: json.RawMessage(argumentsObject(calls[0])),
		})
		calls = calls[1:]
	}
	blocks := thinkingFor(model, message).Blocks
	if len(blocks) == 0 {
		blocks = []block{{Type: textBlock, Text: message.Text}}
	}
	for _, past := range blocks {
		switch {
		case past.Type == textBlock:
			content = appendText(content, past.Text)
		case past.Type == thinkingBlock:
			content = append(content, anthropicBlock{Type: thinkingBlock, Thinking: &past.Text, Signature: past.Signature})
		case past.Type == redactedBlock:
			content = append(content, anthropicBlock{Type: redactedBlock, Data: past.Text})
		case past.Type == toolUseBlock && len(calls) > 0:
			nextCall()
		}
	}
	for len(calls) > 0 {
		nextCall()
	}
	return content
}

func appendText(content []anthropicBlock, text string) []anthropicBlock {
	if strings.TrimSpace(text) == "" {
		return content
	}
	return append(content, anthropicBlock{Type: textBlock, Text: text})
}

// callIDs makes the ids of past calls unique and plain, as this API requires.
// Those that another model wrote may be neither.
type callIDs struct {
	taken   map[string]bool
	waiting map[string][]string
}

func (c callIDs) forCall(stored string) string {
	id := identifier(stored)
	for c.taken[id] {
		id += fmt.Sprintf("_%d", len(c.taken))
	}
	c.taken[id] = true
	c.waiting[stored] = append(c.waiting[stored], id)
	return id
}

func (c callIDs) forResult(stored string) string {
	waiting := c.waiting[stored]
	if len(waiting) == 0 {
		return identifier(stored)
	}
	c.waiting[stored] = waiting[1:]
	return waiting[0]
}
