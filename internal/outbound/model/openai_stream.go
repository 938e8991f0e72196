package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

type (
	openAIChunk struct {
		Choices []struct {
			Delta *openAIDelta
			// Message stands in for Delta when a server does not stream.
			Message      *openAIDelta
			FinishReason string `json:"finish_reason"`
		}
		Usage *openAIUsage
		Groq  struct{ Usage *openAIUsage } `json:"x_groq"`
		Error *json.RawMessage
	}
	openAIUsage struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Total   int `json:"total_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
	openAIDelta struct {
		Content   contentText
		Refusal   string
		Reasoning contentText       `json:"reasoning_content"`
		Details   []json.RawMessage `json:"reasoning_details"`
		Extra     *json.RawMessage  `json:"extra_content"`
		ToolCalls []openAIFragment  `json:"tool_calls"`
	}
	openAIFragment struct {
		Index    int
		ID       string
		Function functionCall
		Extra    *json.RawMessage `json:"extra_content"`
	}
)

// argumentsText is a JSON string or, from some servers, the object itself.
type argumentsText string

func (a *argumentsText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = argumentsText(data)
	}
	return nil
}

// contentText is the text of a string, a typed block, or a list of those. Blocks of reasoning have none.
type contentText string

func (c *contentText) UnmarshalJSON(data []byte) error {
	type typed struct{ Type, Text, Refusal string }
	var blocks []typed
	switch data[0] {
	case '[':
		var parts []json.RawMessage
		err := json.Unmarshal(data, &parts)
		for _, part := range parts {
			var next typed
			if json.Unmarshal(part, &next.Text) != nil {
				err = cmp.Or(err, json.Unmarshal(part, &next))
			}
			blocks = append(blocks, next)
		}
		if err != nil {
			return err
		}
	case '{':
		return c.UnmarshalJSON([]byte("[" + string(data) + "]"))
	default:
		return json.Unmarshal(data, (*string)(c))
	}
	var text strings.Builder
	for _, next := range blocks {
		if !strings.Contains(next.Type, "think") && !strings.Contains(next.Type, "reason") {
			text.WriteString(next.Text + next.Refusal)
		}
	}
	*c = contentText(text.String())
	return nil
}

type fragmentKey struct {
	index int
	id    string
}

type openAIReader struct {
	answer    *answer
	reasoning strings.Builder
	calls     map[fragmentKey]*partialCall
	finish    string
}

func (r *openAIReader) take(event []byte) (bool, error) {
	if string(event) == endMark {
		return true, nil
	}
	var chunk openAIChunk
	err := decodeEvent(event, &chunk)
	if err != nil {
		return false, err
	}
	if chunk.Error != nil {
		return false, readServerError(http.StatusOK, event)
	}
	if used := cmp.Or(chunk.Usage, chunk.Groq.Usage); used != nil && used.Input+used.Output > 0 {
		// Gemini counts reasoning only in the total.
		r.answer.tokens = messages.Tokens{Input: used.Input, Output: max(used.Output, used.Total-used.Input), Cached: used.Details.Cached}
	}
	if len(chunk.Choices) == 0 {
		return false, nil
	}
	choice := chunk.Choices[0]
	r.finish = cmp.Or(choice.FinishReason, r.finish)
	if choice.Delta == nil && choice.Message != nil {
		r.finish = cmp.Or(r.finish, "stop")
		for i := range choice.Message.ToolCalls {
			choice.Message.ToolCalls[i].Index = i
		}
	}
	return false, r.takeDelta(cmp.Or(choice.Delta, choice.Message, &openAIDelta{}))
}

func (r *openAIReader) takeDelta(delta *openAIDelta) error {
	size := len(delta.Content) + len(delta.Refusal) + len(delta.Reasoning)
	for _, detail := range delta.Details {
		size += partOverhead + len(detail)
	}
	for _, fragment := range delta.ToolCalls {
		size += len(fragment.Function.Arguments)
		calls := len(r.answer.calls)
		call := r.callFor(fragment)
		if len(r.answer.calls) > calls {
			size += partOverhead + len(call.id) + len(call.name)
		}
		call.arguments.WriteString(string(fragment.Function.Arguments))
		if fragment.Extra != nil {
			call.extra, size = *fragment.Extra, size+len(*fragment.Extra)
		}
	}
	if delta.Extra != nil {
		r.answer.thinking.Extra, size = *delta.Extra, size+len(*delta.Extra)
	}
	err := r.answer.grow(size)
	if err != nil {
		return err
	}
	r.reasoning.WriteString(string(delta.Reasoning))
	r.answer.thinking.Details = append(r.answer.thinking.Details, delta.Details...)
	r.answer.text.add(string(delta.Content) + delta.Refusal)
	return nil
}

// callFor finds the call that a fragment belongs to. An index alone cannot be
// trusted: servers leave it out, or give the same one to parallel calls.
func (r *openAIReader) callFor(fragment openAIFragment) *partialCall {
	name, key := fragment.Function.Name, fragmentKey{fragment.Index, fragment.ID}
	call := r.calls[key]
	// With no id to tell by, a name after whole arguments starts the next call.
	if call == nil || fragment.ID == "" && name != "" && fragment.Function.Arguments != "" && call.whole() {
		call = r.answer.startCall(fragment.ID, name)
	}
	call.name = cmp.Or(call.name, name)
	r.calls[key], r.calls[fragmentKey{index: fragment.Index}] = call, call
	return call
}

func (r *openAIReader) finished() bool { return r.finish != "" }

func (r *openAIReader) end() error {
	kept := &r.answer.thinking
	kept.Reasoning = r.reasoning.String()
	for i, call := range r.answer.calls {
		if call.extra == nil {
			continue
		}
		if kept.CallExtras == nil {
			kept.CallExtras = map[int]json.RawMessage{}
		}
		kept.CallExtras[i] = call.extra
	}
	switch r.finish {
	case "length", "max_tokens":
		return errTokenLimit
	case "model_length":
		return errWindowFull
	case "content_filter":
		return errFiltered
	case "error", "abort":
		return errGaveUp
	default:
		return nil
	}
}
