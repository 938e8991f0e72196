package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/pippa-runtime/pippa/messages"
)

// openAIChunk is looser than the SDK's own type, which fails on what compatible servers send.
type openAIChunk struct {
	Choices []struct {
		Delta        openAIDelta `json:"delta"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage *openai.Usage    `json:"usage"`
	Error *json.RawMessage `json:"error"`
}

type openAIDelta struct {
	Content          string           `json:"content"`
	Refusal          string           `json:"refusal"`
	ReasoningContent string           `json:"reasoning_content"`
	ToolCalls        []openAIFragment `json:"tool_calls"`
}

type openAIFragment struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string        `json:"name"`
		Arguments argumentsText `json:"arguments"`
	} `json:"function"`
}

// argumentsText is a JSON string or, from some servers, the object itself.
type argumentsText string

func (a *argumentsText) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = argumentsText(data)
	}
	return nil
}

type fragmentKey struct {
	index int
	id    string
}

type openAIReader struct {
	answer    *answer
	think     thinkFilter
	reasoning strings.Builder
	calls     map[fragmentKey]*partialCall
	chunks    int
	finish    string
}

func (r *openAIReader) read(stream *openai.ChatCompletionStream) error {
	for {
		data, err := stream.RecvRaw()
		if errors.Is(err, io.EOF) || err != nil && r.finish != "" {
			return r.end()
		}
		if refusal, ok := errors.AsType[*openai.APIError](err); ok {
			return readServerError(http.StatusOK, []byte(refusal.Message))
		}
		if err != nil {
			return streamFailure(err, r.chunks, stream.Header())
		}
		if err := r.take(data); err != nil {
			return err
		}
	}
}

// streamFailure tells a stream that broke from a response that never was one.
func streamFailure(err error, events int, header http.Header) error {
	if events == 0 && errors.Is(err, errClosedEarly) && !strings.Contains(header.Get("Content-Type"), "event-stream") {
		return errNoStream
	}
	return err
}

func (r *openAIReader) take(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	r.chunks++
	var chunk openAIChunk
	if err := json.Unmarshal(data, &chunk); err != nil {
		return unusable{fmt.Errorf("the server sent an event that cannot be read: %w", err)}
	}
	if chunk.Error != nil {
		return readServerError(http.StatusOK, data)
	}
	if usage := chunk.Usage; usage != nil && usage.PromptTokens+usage.CompletionTokens > 0 {
		r.answer.tokens = messages.Tokens{Input: usage.PromptTokens, Output: usage.CompletionTokens}
		if usage.PromptTokensDetails != nil {
			r.answer.tokens.Cached = usage.PromptTokensDetails.CachedTokens
		}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	if choice.FinishReason != "" {
		r.finish = choice.FinishReason
	}
	return r.takeDelta(choice.Delta)
}

func (r *openAIReader) takeDelta(delta openAIDelta) error {
	if err := r.answer.grow(len(delta.Content) + len(delta.Refusal) + len(delta.ReasoningContent)); err != nil {
		return err
	}
	r.reasoning.WriteString(delta.ReasoningContent)
	r.answer.say(r.think.next(delta.Content + delta.Refusal))
	for _, fragment := range delta.ToolCalls {
		// The 1 makes an endless run of empty fragments reach the limit too.
		if err := r.answer.grow(1 + len(fragment.ID) + len(fragment.Function.Name) + len(fragment.Function.Arguments)); err != nil {
			return err
		}
		r.callFor(fragment).arguments.WriteString(string(fragment.Function.Arguments))
	}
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

func (r *openAIReader) end() error {
	r.answer.say(r.think.rest())
	if len(r.answer.calls) > 0 {
		r.answer.thinking.Reasoning = r.reasoning.String()
	}
	switch r.finish {
	case "length", "max_tokens":
		return errTokenLimit
	case "model_length":
		return errWindowFull
	case "content_filter":
		return errFiltered
	case "error", "abort":
		return errors.New("the server gave up on the reply")
	default:
		return nil
	}
}
