package model

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/llamatest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestThreeDialectsAgainstLlamaServer(t *testing.T) {
	t.Parallel()
	address, client := llamatest.Start(t), quietClient()
	for _, api := range []messages.ModelAPI{messages.OpenAI, messages.Responses, messages.Anthropic} {
		t.Run(string(api), func(t *testing.T) {
			model := messages.Model{Entry: "default", API: api, BaseURL: address, Name: "tiny", ContextTokens: 32000}
			_, err := client.Probe(t.Context(), model, 1)
			if err != nil {
				t.Error(err)
			}

			request, pieces := hello(model), 0
			request.OnText = func(string) { pieces++ }
			reply := client.Call(t.Context(), request)
			wantAnswer(t, reply, llamatest.Answer)
			if pieces < 2 || reply.Tokens.Input < len(request.System) || reply.Tokens.Output < len(llamatest.Answer) {
				t.Errorf("the answer came in %d pieces, and used %+v", pieces, reply.Tokens)
			}

			request.Tools = []messages.ToolSpec{{
				Name: "read", Description: "Reads.", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`),
			}}
			request.Messages = append(request.Messages,
				messages.ModelMessage{Speaker: messages.SpeakerAssistant, Calls: []messages.ToolCall{
					{ID: "a", Name: "read", Arguments: `{"path":"notes.md"}`}, {ID: "b", Name: "read", Arguments: `{"cut`},
				}},
				messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: "a"},
				messages.ModelMessage{Speaker: messages.SpeakerTool, CallID: "b", Text: "not JSON", Failed: true})
			first := client.Call(t.Context(), request)
			wantAnswer(t, first, llamatest.Answer)

			request.Messages = append(request.Messages,
				messages.ModelMessage{Speaker: messages.SpeakerAssistant, Text: first.Text}, request.Messages[0])
			if next := client.Call(t.Context(), request); next.Tokens.Cached < first.Tokens.Input {
				t.Errorf("after a prompt of %d tokens, the next found %+v in the cache", first.Tokens.Input, next.Tokens)
			}

			withPicture := hello(model)
			withPicture.Messages[0].Pictures = gif
			blind := client.Call(t.Context(), withPicture)
			wantAnswer(t, blind, llamatest.Answer)
			if !blind.Limits.NoPictures {
				t.Errorf("a model that cannot see taught %+v", blind.Limits)
			}

			// The Responses API takes no limit as low as this.
			if api != messages.Responses {
				request.MaxTokens = 2
				cut := client.Call(t.Context(), request)
				wantFailure(t, cut, messages.ModelIncomplete, "token limit")
				if cut.Text != llamatest.Answer[:2] {
					t.Errorf("the partial text is %q", cut.Text)
				}
			}

			request.System = strings.Repeat("x", llamatest.ContextTokens)
			refused := client.Call(t.Context(), request)
			wantFailure(t, refused, messages.ModelOverflow, "context")
			if refused.Limits.ContextTokens != llamatest.ContextTokens {
				t.Errorf("the refusal taught %+v", refused.Limits)
			}
		})
	}
}
