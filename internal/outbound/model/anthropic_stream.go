package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/pippa-runtime/pippa/messages"
)

type blockType string

const (
	textBlock     blockType = "text"
	thinkingBlock blockType = "thinking"
	redactedBlock blockType = "redacted_thinking"
	toolUseBlock  blockType = "tool_use"
)

// block is a finished part of a reply. That of a tool call only keeps its place.
type block struct {
	Type      blockType `json:"type"`
	Text      string    `json:"text,omitempty"`
	Signature string    `json:"signature,omitempty"`
}

// openBlock is a part of a reply that is still arriving.
type openBlock struct {
	block
	text strings.Builder
	call *partialCall
	// input is a call's arguments, from servers that send them whole at its start.
	input any
}

type anthropicReader struct {
	answer  *answer
	blocks  []*openBlock
	byIndex map[int64]*openBlock
	usage   anthropic.MessageDeltaUsage
	events  int
	stop    anthropic.StopReason
}

// take reports whether the event was the stream's last.
func (r *anthropicReader) take(event anthropic.MessageStreamEventUnion) (bool, error) {
	r.events++
	switch event.Type {
	case "message_start":
		used := event.Message.Usage
		r.count(anthropic.MessageDeltaUsage{
			InputTokens: used.InputTokens, OutputTokens: used.OutputTokens,
			CacheReadInputTokens: used.CacheReadInputTokens, CacheCreationInputTokens: used.CacheCreationInputTokens,
		})
	case "content_block_start":
		return false, r.start(event.Index, event.ContentBlock)
	case "content_block_delta":
		delta := event.Delta
		return false, r.extend(event.Index, delta.Text+delta.Thinking+delta.PartialJSON, delta.Signature)
	case "message_delta":
		r.count(event.Usage)
		r.stop = cmp.Or(event.Delta.StopReason, r.stop)
	case "message_stop":
		return true, r.end()
	}
	return false, nil
}

// count takes running totals, of which an event may leave out any.
func (r *anthropicReader) count(used anthropic.MessageDeltaUsage) {
	total := &r.usage
	total.InputTokens = cmp.Or(used.InputTokens, total.InputTokens)
	total.OutputTokens = cmp.Or(used.OutputTokens, total.OutputTokens)
	total.CacheReadInputTokens = cmp.Or(used.CacheReadInputTokens, total.CacheReadInputTokens)
	total.CacheCreationInputTokens = cmp.Or(used.CacheCreationInputTokens, total.CacheCreationInputTokens)
	r.answer.tokens = messages.Tokens{
		Input:  int(total.InputTokens + total.CacheReadInputTokens + total.CacheCreationInputTokens),
		Output: int(total.OutputTokens),
		Cached: int(total.CacheReadInputTokens),
	}
}

func (r *anthropicReader) start(index int64, content anthropic.ContentBlockStartEventContentBlockUnion) error {
	if err := r.answer.grow(len(content.RawJSON())); err != nil {
		return err
	}
	opened := &openBlock{block: block{Type: blockType(content.Type)}, input: content.Input}
	if opened.Type == toolUseBlock {
		opened.call = r.answer.startCall(content.ID, content.Name)
	}
	r.blocks, r.byIndex[index] = append(r.blocks, opened), opened
	return r.extend(index, content.Text+content.Thinking+content.Data, content.Signature)
}

func (r *anthropicReader) extend(index int64, text, signature string) error {
	open := r.byIndex[index]
	if open == nil {
		return unusable{errors.New("the server sent part of a block that it had not started")}
	}
	if err := r.answer.grow(len(text) + len(signature)); err != nil {
		return err
	}
	if open.call != nil {
		open.call.arguments.WriteString(text)
		return nil
	}
	open.text.WriteString(text)
	open.Signature += signature
	if open.Type == textBlock {
		r.answer.say(text)
	}
	return nil
}

func (r *anthropicReader) end() error {
	switch r.stop {
	case anthropic.StopReasonMaxTokens:
		return errTokenLimit
	case anthropic.StopReasonModelContextWindowExceeded:
		return errWindowFull
	case anthropic.StopReasonRefusal:
		return errFiltered
	case anthropic.StopReasonPauseTurn:
		return cutShort("the server paused the reply before its end")
	}
	var blocks []block
	for _, open := range r.blocks {
		if open.call != nil && open.call.arguments.Len() == 0 && open.input != nil {
			// It was decoded from JSON a moment ago.
			whole, _ := json.Marshal(open.input)
			open.call.arguments.Write(whole)
		}
		open.Text = open.text.String()
		blocks = append(blocks, open.block)
	}
	thought := slices.ContainsFunc(blocks, func(b block) bool { return b.Type == thinkingBlock || b.Type == redactedBlock })
	if thought && len(r.answer.calls) > 0 {
		r.answer.thinking.Blocks = blocks
	}
	return nil
}

// broken explains a stream that ended before its last event.
func (r *anthropicReader) broken(err error, response *http.Response) error {
	if event, ok := errors.AsType[*anthropic.Error](err); ok {
		return readServerError(http.StatusOK, []byte(event.RawJSON()))
	}
	if r.stop != "" {
		return r.end()
	}
	if response == nil {
		return err
	}
	return streamFailure(cmp.Or(err, errClosedEarly), r.events, response.Header)
}
