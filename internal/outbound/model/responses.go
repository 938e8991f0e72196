package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// responses is OpenAI's Responses API, used with nothing stored on the server.
type responses struct{ bearer }

func (responses) paths() paths { return paths{chat: "/responses", models: "/models"} }

func (responses) reader(_ messages.ModelRequest, answer *answer) eventReader {
	return &responsesReader{answer: answer}
}

type (
	responsesBody struct {
		Model        string `json:"model"`
		Instructions string `json:"instructions,omitempty"`
		// Input holds a [responsesItem], a [responsesParts], or a reasoning item as it came.
		Input           []any           `json:"input"`
		Tools           []responsesTool `json:"tools,omitempty"`
		MaxOutputTokens int             `json:"max_output_tokens,omitempty"`
		Text            *responsesText  `json:"text,omitempty"`
		Include         []string        `json:"include,omitempty"`
		Store           bool            `json:"store"`
		Stream          bool            `json:"stream"`
	}
	responsesTool struct {
		Type string `json:"type"`
		function
		// Strict is sent as false, because the server would otherwise make every argument required.
		Strict bool `json:"strict"`
	}
	responsesText struct {
		Format struct {
			Type string `json:"type"`
			namedSchema
		} `json:"format"`
	}
	// responsesItem is an item of the input or the output. It is sent with no id, which would name something stored.
	responsesItem struct {
		Type      string        `json:"type"`
		Role      string        `json:"role,omitempty"`
		Content   contentText   `json:"content,omitempty"`
		Phase     string        `json:"phase,omitempty"`
		CallID    string        `json:"call_id,omitempty"`
		Name      string        `json:"name,omitempty"`
		Arguments argumentsText `json:"arguments,omitempty"`
		Output    string        `json:"output,omitempty"`
		Encrypted string        `json:"encrypted_content,omitempty"`
	}
)

func (responses) body(request messages.ModelRequest, known quirks) any {
	const leastOutputTokens = 16
	wire := responsesBody{Model: request.Model.Name, Instructions: request.System, Input: responsesInput(request, known), Stream: true}
	if request.MaxTokens > 0 {
		wire.MaxOutputTokens = max(request.MaxTokens, leastOutputTokens)
	}
	if !known.noEncryptedReasoning {
		wire.Include = []string{"reasoning.encrypted_content"}
	}
	for _, tool := range functionTools(request.Tools) {
		wire.Tools = append(wire.Tools, responsesTool{Type: tool.Type, function: tool.Function})
	}
	if request.Schema != nil {
		wire.Text = &responsesText{}
		wire.Text.Format.Type, wire.Text.Format.namedSchema = "json_schema", namedSchema{"answer", request.Schema, true}
	}
	return wire
}

func responsesInput(request messages.ModelRequest, known quirks) []any {
	var input []any
	for _, message := range request.Messages {
		switch message.Speaker {
		case messages.SpeakerUser:
			input = append(input, responsesUser(message))
		case messages.SpeakerTool:
			input = append(input, responsesItem{Type: "function_call_output", CallID: openAICallID(message.CallID, known), Output: resultText(message)})
		case messages.SpeakerAssistant:
			// The row holds the text, so a block only gives its place and phase.
			text := strings.TrimSpace(message.Text)
			inOrder(message, thinkingFor(request.Model, message).Blocks, func(past block) {
				if past.Item != nil {
					input = append(input, past.Item)
				} else if text != "" {
					input = append(input, responsesItem{Type: "message", Role: "assistant", Content: contentText(text), Phase: past.Phase})
					text = ""
				}
			}, func(call messages.ToolCall) {
				input = append(input, responsesItem{
					Type: "function_call", CallID: openAICallID(call.ID, known), Name: identifier(call.Name), Arguments: argumentsText(argumentsObject(call)),
				})
			})
		}
	}
	return input
}

type (
	responsesEvent struct {
		Type     string
		Delta    json.RawMessage
		Item     json.RawMessage
		Response *response
		// A server that does not stream sends the response itself.
		response
	}
	response struct {
		Object, Status string
		Output         []json.RawMessage
		Error          *json.RawMessage
		Incomplete     struct{ Reason string } `json:"incomplete_details"`
		Usage          struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"input_tokens_details"`
		}
	}
)

type responsesReader struct {
	answer *answer
	blocks []block
	items  int
	// streaming means that the text of the item under way has come in pieces.
	streaming bool
	last      response
}

func (r *responsesReader) take(data []byte) (bool, error) {
	var event responsesEvent
	err := decodeEvent(data, &event)
	switch {
	case err != nil:
		return false, err
	case event.Type == "error", event.Error != nil:
		return false, readServerError(http.StatusOK, data)
	case event.Type == "response.output_text.delta", event.Type == "response.refusal.delta":
		var piece string
		err = decodeEvent(event.Delta, &piece)
		return false, cmp.Or(err, r.say(piece))
	case event.Type == "response.output_item.done":
		return false, r.takeItem(event.Item)
	case event.Object == "response", slices.Contains([]string{"response.completed", "response.incomplete", "response.failed"}, event.Type):
		return true, r.takeResponse(*cmp.Or(event.Response, &event.response))
	default:
		return false, nil
	}
}

// say puts a blank line between the texts of two items, so that a receipt keeps a line of its own.
func (r *responsesReader) say(text string) error {
	if !r.streaming && r.answer.text.String() != "" {
		text = "\n\n" + text
	}
	r.streaming = true
	err := r.answer.grow(len(text))
	if err == nil {
		r.answer.text.add(text)
	}
	return err
}

func (r *responsesReader) takeItem(data json.RawMessage) error {
	var item responsesItem
	err := decodeEvent(data, &item)
	if err != nil {
		return err
	}
	r.items++
	switch {
	case item.Type == "message":
		if !r.streaming {
			err = r.say(string(item.Content))
		}
		r.streaming, r.blocks = false, append(r.blocks, block{Type: textBlock, Phase: item.Phase})
		return cmp.Or(err, r.answer.grow(partOverhead+len(item.Phase)))
	case item.Type == "function_call":
		r.answer.startCall(item.CallID, item.Name).arguments.WriteString(string(item.Arguments))
		r.blocks = append(r.blocks, block{Type: toolUseBlock})
	case item.Type == "reasoning" && item.Encrypted != "":
		// Without its encrypted content, the server would look the item up and not find it.
		r.blocks = append(r.blocks, block{Type: thinkingBlock, Item: data})
	}
	return r.answer.grow(len(data))
}

func (r *responsesReader) takeResponse(last response) error {
	r.last = last
	r.answer.tokens = messages.Tokens{Input: last.Usage.Input, Output: last.Usage.Output, Cached: last.Usage.Details.Cached}
	if last.Error != nil {
		return readServerError(http.StatusOK, *last.Error)
	}
	var err error
	for _, item := range last.Output[min(r.items, len(last.Output)):] {
		err = cmp.Or(err, r.takeItem(item))
	}
	return err
}

func (r *responsesReader) finished() bool { return false }

func (r *responsesReader) end() error {
	switch {
	case r.last.Incomplete.Reason == "content_filter":
		return errFiltered
	case r.last.Status == "incomplete":
		return errTokenLimit
	case r.last.Status == "failed":
		return errGaveUp
	}
	if slices.ContainsFunc(r.blocks, func(b block) bool { return b.Item != nil || b.Phase != "" }) {
		r.answer.thinking.Blocks = r.blocks
	}
	return nil
}
