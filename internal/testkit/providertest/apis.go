package providertest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// shape is how a Chat Completions server words its reply, and where it puts its secret.
type shape int

const (
	plain shape = iota
	signedCalls
	reasoningContent
	reasoningDetails
	contentBlocks
	closingTagOnly
)

func send(w io.Writer, format string, args ...any) { fmt.Fprintf(w, "data: "+format+"\n\n", args...) }

var chatAPI = api{read: readChat, write: writeChat}

func readChat(body []byte, into *request) error {
	var sent struct {
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		Tools               []struct{}
		Messages            []struct {
			Role, Content string
			Reasoning     *string                 `json:"reasoning_content"`
			Details       []struct{ Data string } `json:"reasoning_details"`
			ResultOf      string                  `json:"tool_call_id"`
			Calls         []struct {
				ID    string
				Extra struct {
					Google struct {
						Signature string `json:"thought_signature"`
					}
				} `json:"extra_content"`
			} `json:"tool_calls"`
		}
	}
	err := json.Unmarshal(body, &sent)
	into.tools, into.maxTokens = len(sent.Tools), sent.MaxTokens+sent.MaxCompletionTokens
	into.schema = into.has("response_format") || into.has("format")
	for _, m := range sent.Messages {
		next := message{role: m.Role, text: m.Content, resultOf: m.ResultOf, hasReasoning: m.Reasoning != nil}
		if next.hasReasoning {
			next.secret = *m.Reasoning
		}
		for _, detail := range m.Details {
			next.secret += detail.Data
		}
		for _, call := range m.Calls {
			next.calls, next.secret = append(next.calls, call.ID), next.secret+call.Extra.Google.Signature
		}
		into.messages = append(into.messages, next)
	}
	return err
}

func writeChat(w io.Writer, r reply) {
	delta := func(format string, args ...any) { send(w, `{"choices":[{"delta":{`+format+`}}]}`, args...) }
	content, extra := fmt.Sprintf("%q", r.text), ""
	switch r.shape {
	case signedCalls:
		extra = fmt.Sprintf(`,"extra_content":{"google":{"thought_signature":%q}}`, r.secret)
	case reasoningContent:
		delta(`"content":null,"reasoning_content":%q`, r.secret)
	case reasoningDetails:
		delta(`"reasoning":"Hm.","reasoning_details":[{"type":"reasoning.text","text":"Hm.","index":0}]`)
		delta(`"reasoning_details":[{"type":"reasoning.encrypted","data":%q,"index":1}]`, r.secret)
	case contentBlocks:
		content = `[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":` + content + `}]`
	case closingTagOnly:
		delta(`"content":"Let me see.</th"`)
		delta(`"content":"ink>\n\n"`)
	case plain:
	}
	delta(`"content":%s`, content)
	if r.callID != "" {
		delta(`"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":"read","arguments":%q}%s}]`, r.callID, readArguments, extra)
	}
	send(w, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`)
	send(w, "[DONE]")
}

var ollamaAPI = api{read: readChat, write: func(w io.Writer, r reply) {
	if r.callID != "" {
		fmt.Fprintf(w, `{"message":{"thinking":%q,"tool_calls":[{"id":%q,"function":{"name":"read","arguments":%s}}]}}`+"\n", r.secret, r.callID, readArguments)
	}
	fmt.Fprintf(w, `{"message":{"content":%q},"done":false}`+"\n", r.text)
	fmt.Fprintln(w, `{"message":{"content":""},"done":true,"done_reason":"stop"}`)
}}

func (s *Server) show(w http.ResponseWriter, _ *http.Request) {
	abilities := `"completion","tools","thinking"`
	if s.NoTools {
		abilities = `"completion"`
	}
	fmt.Fprintf(w, `{"capabilities":[%s],"model_info":{"general.architecture":"llama","llama.context_length":%d}}`, abilities, ollamaWindow)
}

var responsesAPI = api{read: readResponses, write: writeResponses}

func readResponses(body []byte, into *request) error {
	var sent struct {
		MaxTokens int `json:"max_output_tokens"`
		Tools     []struct{ Name string }
		Input     []struct {
			Type, ID, Role, Content string
			CallID                  string `json:"call_id"`
			Encrypted               string `json:"encrypted_content"`
		}
	}
	err := json.Unmarshal(body, &sent)
	into.tools, into.maxTokens, into.schema = len(sent.Tools), sent.MaxTokens, into.has("text")
	secret := ""
	for _, item := range sent.Input {
		next := message{role: item.Role, text: item.Content, secret: secret}
		switch {
		case item.ID != "" && item.Encrypted == "":
			return errors.New("the item is not stored")
		case item.Type == "reasoning":
			secret = item.Encrypted
			continue
		case item.Type == "function_call":
			next.role, next.calls = "assistant", []string{item.CallID}
		case item.Type == "function_call_output":
			next.role, next.resultOf = "tool", item.CallID
		}
		into.messages, secret = append(into.messages, next), ""
	}
	return err
}

func writeResponses(w io.Writer, r reply) {
	done := func(format string, args ...any) {
		send(w, `{"type":"response.output_item.done","item":{`+format+`}}`, args...)
	}
	send(w, `{"type":"response.created","response":{"object":"response","status":"in_progress","error":null}}`)
	done(`"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":%q`, r.secret)
	if r.callID != "" {
		send(w, `{"type":"response.function_call_arguments.delta","delta":%q}`, readArguments)
		done(`"type":"function_call","id":"fc_1","call_id":%q,"name":"read","arguments":%q`, r.callID, readArguments)
	} else {
		send(w, `{"type":"response.output_text.delta","delta":%q}`, r.text)
		done(`"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","text":%q}]`, r.text)
	}
	send(w, `{"type":"response.completed","response":{"status":"completed","usage":{"input_tokens":9000,"output_tokens":9}}}`)
}

var anthropicAPI = api{read: readAnthropic, write: writeAnthropic}

func readAnthropic(body []byte, into *request) error {
	type block struct {
		Type, Text, ID, Signature string
		Content, Input            json.RawMessage
		ResultOf                  string `json:"tool_use_id"`
	}
	var sent struct {
		MaxTokens int `json:"max_tokens"`
		System    []block
		Tools     []json.RawMessage
		Messages  []struct {
			Role    string
			Content []block
		}
	}
	err := json.Unmarshal(body, &sent)
	into.tools, into.maxTokens, into.schema = len(sent.Tools), sent.MaxTokens, into.has("output_config")
	prefix := sha256.New()
	fmt.Fprint(prefix, sent.System, sent.Tools)
	for _, m := range sent.Messages {
		fmt.Fprint(prefix, m)
		next := message{role: m.Role, prefix: fmt.Sprintf("%.8x", prefix.Sum(nil))}
		for _, part := range m.Content {
			next.text, next.secret = next.text+part.Text, cmp.Or(next.secret, part.Signature)
			if part.Type == "tool_use" {
				next.calls = append(next.calls, part.ID)
			}
			if part.Type == "tool_result" {
				into.messages = append(into.messages, message{role: "tool", resultOf: part.ResultOf, prefix: next.prefix})
			}
		}
		if next.text != "" || len(next.calls) > 0 {
			into.messages = append(into.messages, next)
		}
	}
	return err
}

func writeAnthropic(w io.Writer, r reply) {
	send(w, `{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`)
	send(w, `{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":%q}}`, r.secret)
	if r.callID != "" {
		send(w, `{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":%q,"name":"read","input":{}}}`, r.callID)
		send(w, `{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":%q}}`, readArguments)
	} else {
		send(w, `{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`)
		send(w, `{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":%q}}`, r.text)
	}
	send(w, `{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`)
	send(w, `{"type":"message_stop"}`)
}
