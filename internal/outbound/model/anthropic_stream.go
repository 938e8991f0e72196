package model

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// openBlock is a part of a reply that is still arriving.
type openBlock struct {
	kind            blockType
	text, signature strings.Builder
	call            *partialCall
	// input is a call's arguments, from servers that send them whole at its start.
	input []byte
}

type anthropicUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

type anthropicEvent struct {
	Type    string
	Index   int
	Message struct{ Usage anthropicUsage }
	Block   anthropicBlock `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		PartialJSON               string `json:"partial_json"`
		StopReason                string `json:"stop_reason"`
	}
	Usage anthropicUsage
	// Content and StopReason belong to a whole message, from a server that does not stream.
	Content    []anthropicBlock
	StopReason string `json:"stop_reason"`
}

type anthropicReader struct {
	answer  *answer
	blocks  []*openBlock
	byIndex map[int]*openBlock
	usage   anthropicUsage
	stop    string
	// prefix gives the digest of the request.
	prefix func() string
}

func (r *anthropicReader) take(data []byte) (bool, error) {
	var event anthropicEvent
	err := decodeEvent(data, &event)
	if err != nil {
		return false, err
	}
	r.count(event.Message.Usage)
	r.count(event.Usage)
	r.stop = cmp.Or(event.Delta.StopReason, event.StopReason, r.stop)
	switch event.Type {
	case "content_block_start":
		return false, r.start(event.Index, event.Block)
	case "content_block_delta":
		delta := event.Delta
		return false, r.extend(event.Index, delta.Text+delta.Thinking+delta.PartialJSON, delta.Signature)
	case "message":
		for i, content := range event.Content {
			err = cmp.Or(err, r.start(i, content))
		}
		return true, err
	case "error":
		return false, readServerError(http.StatusOK, data)
	default:
		return event.Type == "message_stop", nil
	}
}

// count takes running totals, of which an event may leave out any.
func (r *anthropicReader) count(used anthropicUsage) {
	total := &r.usage
	total.Input, total.Output = cmp.Or(used.Input, total.Input), cmp.Or(used.Output, total.Output)
	total.CacheRead, total.CacheWrite = cmp.Or(used.CacheRead, total.CacheRead), cmp.Or(used.CacheWrite, total.CacheWrite)
	r.answer.tokens = messages.Tokens{Input: total.Input + total.CacheRead + total.CacheWrite, Output: total.Output, Cached: total.CacheRead}
}

func (r *anthropicReader) start(index int, content anthropicBlock) error {
	err := r.answer.grow(partOverhead + len(content.ID) + len(content.Name) + len(content.Input))
	if err != nil {
		return err
	}
	opened := &openBlock{kind: content.Type, input: content.Input}
	if opened.kind == toolUseBlock {
		opened.call = r.answer.startCall(content.ID, content.Name)
	}
	r.blocks, r.byIndex[index] = append(r.blocks, opened), opened
	text := content.Text + content.Data
	if content.Thinking != nil {
		text = *content.Thinking
	}
	return r.extend(index, text, content.Signature)
}

func (r *anthropicReader) extend(index int, text, signature string) error {
	open := r.byIndex[index]
	if open == nil {
		return unusable{errors.New("the server sent part of a block that it had not started")}
	}
	err := r.answer.grow(len(text) + len(signature))
	if err != nil {
		return err
	}
	if open.call != nil {
		open.call.arguments.WriteString(text)
		return nil
	}
	open.text.WriteString(text)
	open.signature.WriteString(signature)
	if open.kind == textBlock {
		r.answer.text.add(text)
	}
	return nil
}

func (r *anthropicReader) finished() bool { return r.stop != "" }

func (r *anthropicReader) end() error {
	switch r.stop {
	case "max_tokens":
		return errTokenLimit
	case "model_context_window_exceeded":
		return errWindowFull
	case "refusal":
		return errFiltered
	case "pause_turn":
		return cutShort("the server paused the reply before its end")
	}
	var blocks []block
	for _, open := range r.blocks {
		if open.call != nil && open.call.arguments.Len() == 0 {
			open.call.arguments.Write(open.input)
		}
		blocks = append(blocks, block{Type: open.kind, Text: open.text.String(), Signature: open.signature.String()})
	}
	thought := slices.ContainsFunc(blocks, func(b block) bool { return b.Type == thinkingBlock || b.Type == redactedBlock })
	if thought && len(r.answer.calls) > 0 {
		r.answer.thinking = thinking{Blocks: blocks, Prefix: r.prefix()}
	}
	return nil
}
