package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// defaultMaxTokens stands in when a request has no limit, because this API requires one.
const defaultMaxTokens = 4096

// anthropic is Anthropic's Messages API.
type anthropic struct{}

func (anthropic) paths() paths {
	return paths{roots: []string{"/v1"}, chat: "/v1/messages", models: "/v1/models"}
}

func (anthropic) header(model messages.Model) http.Header {
	return http.Header{"Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {apiKey(model)}}
}

func (anthropic) reader(request messages.ModelRequest, answer *answer) eventReader {
	return &anthropicReader{answer: answer, byIndex: map[int]*openBlock{}, prefix: func() string {
		_, prefix := validThinking(request)
		return prefix
	}}
}

type (
	anthropicBody struct {
		Model     string             `json:"model"`
		MaxTokens int                `json:"max_tokens"`
		Stream    bool               `json:"stream"`
		Tools     []anthropicTool    `json:"tools,omitempty"`
		System    []anthropicBlock   `json:"system,omitempty"`
		Messages  []anthropicMessage `json:"messages"`
		Output    *anthropicOutput   `json:"output_config,omitempty"`
	}
	anthropicOutput struct {
		Format struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format"`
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
		Thinking     *string          `json:"thinking,omitempty"`
		Signature    string           `json:"signature,omitempty"`
		Data         string           `json:"data,omitempty"`
		Source       *anthropicSource `json:"source,omitempty"`
		ID           string           `json:"id,omitempty"`
		Name         string           `json:"name,omitempty"`
		Input        json.RawMessage  `json:"input,omitempty"`
		ToolUseID    string           `json:"tool_use_id,omitempty"`
		Content      json.RawMessage  `json:"content,omitempty"`
		IsError      bool             `json:"is_error,omitempty"`
		CacheControl json.RawMessage  `json:"cache_control,omitempty"`
	}
)

func (anthropic) body(request messages.ModelRequest, _ quirks) any {
	wire := anthropicBody{
		Model: request.Model.Name, MaxTokens: cmp.Or(request.MaxTokens, defaultMaxTokens), Stream: true,
		System: appendText(nil, request.System), Messages: anthropicMessages(request),
	}
	for _, tool := range request.Tools {
		wire.Tools = append(wire.Tools, anthropicTool{tool.Name, tool.Description, tool.Parameters})
	}
	if request.Schema != nil {
		wire.Output = &anthropicOutput{}
		wire.Output.Format.Type, wire.Output.Format.Schema = "json_schema", withoutBounds(request.Schema)
	}
	// Writing to the cache costs extra, and nothing ever follows a summary's request.
	if request.Purpose != messages.ForSummary {
		wire.markForCache()
	}
	return wire
}

// lengthBound matches the schema keywords that this API refuses.
var lengthBound = lazy.Regexp(`,\s*"(?:min|max)Length"\s*:\s*\d+|"(?:min|max)Length"\s*:\s*\d+\s*,`)

func withoutBounds(schema json.RawMessage) json.RawMessage {
	return lengthBound().ReplaceAll(schema, nil)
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
	var blocks map[int][]block
	if slices.ContainsFunc(request.Messages, func(message messages.ModelMessage) bool { return message.Thinking != nil }) {
		blocks, _ = validThinking(request)
	}
	for i, message := range request.Messages {
		next := anthropicMessage{Role: messages.SpeakerUser}
		switch message.Speaker {
		case messages.SpeakerAssistant:
			next = anthropicMessage{messages.SpeakerAssistant, assistantContent(message, blocks[i], ids)}
		case messages.SpeakerTool:
			text := jsonString(resultText(message))
			next.Content = []anthropicBlock{{Type: toolResultBlock, ToolUseID: ids.forResult(message.CallID), Content: text, IsError: message.Failed}}
		case messages.SpeakerUser:
			next.Content = anthropicUser(message)
		}
		if last := len(wire) - 1; last >= 0 && wire[last].Role == next.Role {
			wire[last].Content = append(wire[last].Content, next.Content...)
		} else if len(next.Content) > 0 {
			wire = append(wire, next)
		}
	}
	return wire
}

// validThinking returns, by message, the blocks that the server will take back, and the digest of the whole request.
// A signature holds only within its own turn, and only while all that came before it is unchanged.
func validThinking(request messages.ModelRequest) (map[int][]block, string) {
	turnStart := 0
	for i, message := range request.Messages {
		if message.Speaker == messages.SpeakerUser {
			turnStart = i
		}
	}
	hash := sha256.New()
	digest := func() string { return hex.EncodeToString(hash.Sum(nil)[:8]) }
	fmt.Fprintf(hash, "%q", request.System)
	for _, tool := range request.Tools {
		fmt.Fprintf(hash, "%q%q%q", tool.Name, tool.Description, tool.Parameters)
	}
	valid := map[int][]block{}
	for i, message := range request.Messages {
		if i > turnStart {
			past := thinkingFor(request.Model, message)
			if past.Prefix == "" || past.Prefix == digest() {
				valid[i] = past.Blocks
			}
		}
		fmt.Fprintf(hash, "%q%q%q%d", message.Speaker, message.Text, message.Calls, len(valid[i]))
	}
	return valid, digest()
}

func assistantContent(message messages.ModelMessage, blocks []block, ids callIDs) []anthropicBlock {
	var content []anthropicBlock
	inOrder(message, blocks, func(past block) {
		switch past.Type {
		case textBlock:
			content = appendText(content, past.Text)
		case thinkingBlock:
			content = append(content, anthropicBlock{Type: thinkingBlock, Thinking: &past.Text, Signature: past.Signature})
		case redactedBlock:
			content = append(content, anthropicBlock{Type: redactedBlock, Data: past.Text})
		case toolUseBlock, toolResultBlock:
		}
	}, func(call messages.ToolCall) {
		content = append(content, anthropicBlock{
			Type: toolUseBlock, ID: ids.forCall(call.ID), Name: identifier(call.Name), Input: json.RawMessage(argumentsObject(call)),
		})
	})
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
