package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/pippa-runtime/pippa/messages"
)

// defaultMaxTokens stands in when a request has no limit, because this API requires one.
const defaultMaxTokens = 4096

func (c *Client) streamAnthropic(ctx context.Context, request messages.ModelRequest, answer *answer) error {
	var response *http.Response
	// A service on its own reads nothing from the environment, as a whole client would.
	service := anthropic.NewMessageService(
		option.WithBaseURL(anthropicRoot(request.Model)),
		option.WithHTTPClient(c.transport),
		option.WithMaxRetries(0),
		option.WithHeader("X-Api-Key", apiKey(request.Model)),
		option.WithResponseInto(&response),
	)
	stream := service.NewStreaming(ctx, anthropicRequest(request))
	defer stream.Close()
	reader := anthropicReader{answer: answer, byIndex: map[int64]*openBlock{}}
	for stream.Next() {
		if last, err := reader.take(stream.Current()); last || err != nil {
			return err
		}
	}
	return reader.broken(stream.Err(), response)
}

// anthropicRoot accepts base_url with or without the /v1 that other servers want.
func anthropicRoot(model messages.Model) string {
	return strings.TrimSuffix(strings.TrimRight(model.BaseURL, "/"), "/v1") + "/"
}

func anthropicRequest(request messages.ModelRequest) anthropic.MessageNewParams {
	wire := anthropic.MessageNewParams{
		Model:     request.Model.Name,
		MaxTokens: int64(cmp.Or(request.MaxTokens, defaultMaxTokens)),
		Messages:  anthropicMessages(request),
	}
	for _, tool := range request.Tools {
		spec := anthropic.ToolParam{Name: tool.Name, InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Parameters)}
		if tool.Description != "" {
			spec.Description = anthropic.String(tool.Description)
		}
		wire.Tools = append(wire.Tools, anthropic.ToolUnionParam{OfTool: &spec})
	}
	if request.System != "" {
		wire.System = []anthropic.TextBlockParam{{Text: request.System}}
	}
	// Writing to the cache costs extra, and nothing ever follows a summary's request.
	if request.Purpose != messages.ForSummary {
		markForCache(&wire)
	}
	return wire
}

// markForCache spends three of the four marks that a request may have. One
// covers the tools and the system message, and outlives a summary. One is where
// this request ends. One is where the last request ended, in case that is
// further back than the server looks by itself.
func markForCache(wire *anthropic.MessageNewParams) {
	if len(wire.System) > 0 {
		wire.System[0].CacheControl = anthropic.NewCacheControlEphemeralParam()
	}
	for i := len(wire.Messages) - 1; i >= max(0, len(wire.Messages)-3); i -= 2 {
		if user := wire.Messages[i].OfUser; user != nil {
			*user.Content[len(user.Content)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
		}
	}
}

// anthropicMessages puts the results of an assistant's calls, and any text that
// follows them, into the one user message that must come next.
func anthropicMessages(request messages.ModelRequest) []anthropic.MessageParam {
	var wire []anthropic.MessageParam
	ids := callIDs{taken: map[string]bool{}, waiting: map[string][]string{}}
	for _, message := range request.Messages {
		var content []anthropic.ContentBlockParamUnion
		switch message.Speaker {
		case messages.SpeakerAssistant:
			content = assistantContent(request.Model, message, ids)
			if len(content) > 0 {
				wire = append(wire, anthropic.NewAssistantMessage(content...))
			}
			continue
		case messages.SpeakerTool:
			content = append(content, anthropic.NewToolResultBlock(ids.forResult(message.CallID), resultText(message), message.Failed))
		default:
			content = appendText(content, message.Text)
		}
		if last := len(wire) - 1; last >= 0 && wire[last].OfUser != nil {
			wire[last].OfUser.Content = append(wire[last].OfUser.Content, content...)
		} else if len(content) > 0 {
			wire = append(wire, anthropic.NewUserMessage(content...))
		}
	}
	return wire
}

func assistantContent(model messages.Model, message messages.ModelMessage, ids callIDs) []anthropic.ContentBlockParamUnion {
	var content []anthropic.ContentBlockParamUnion
	calls := message.Calls
	nextCall := func() {
		content = append(content, anthropic.NewToolUseBlock(
			ids.forCall(calls[0].ID), json.RawMessage(argumentsObject(calls[0])), identifier(calls[0].Name)))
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
			content = append(content, anthropic.NewThinkingBlock(past.Signature, past.Text))
		case past.Type == redactedBlock:
			content = append(content, anthropic.NewRedactedThinkingBlock(past.Text))
		case past.Type == toolUseBlock && len(calls) > 0:
			nextCall()
		}
	}
	for len(calls) > 0 {
		nextCall()
	}
	return content
}

func appendText(content []anthropic.ContentBlockParamUnion, text string) []anthropic.ContentBlockParamUnion {
	if strings.TrimSpace(text) == "" {
		return content
	}
	return append(content, anthropic.NewTextBlock(text))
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
