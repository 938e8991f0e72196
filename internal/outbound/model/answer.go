package model

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

// cutShort is a reply that the server ended on purpose, but that is no answer.
type cutShort string

func (c cutShort) Error() string { return string(c) }

const (
	errTokenLimit cutShort = "the reply was cut at the token limit; raise max_output_tokens or ask for less"
	errWindowFull cutShort = "the reply was cut because the model's window filled; lower context_tokens to match the model"
	errFiltered   cutShort = "the reply was stopped by the provider's filter"
	errEmpty      cutShort = "the reply was empty"
)

var errGaveUp = errors.New("the server gave up on the reply")

var errTooLarge = cutShort(fmt.Sprintf("the reply passed the limit of %d MiB", messages.MaxReplyBytes>>20))

// answer gathers a streamed reply, in any dialect.
type answer struct {
	text     answerText
	calls    []*partialCall
	thinking thinking
	tokens   messages.Tokens
	bytes    int
	// noPictures means that the request went without any pictures that it had.
	noPictures bool
}

type partialCall struct {
	id, name  string
	arguments strings.Builder
	extra     json.RawMessage
}

func (c *partialCall) whole() bool {
	text := c.arguments.String()
	return strings.HasSuffix(text, "}") && json.Valid([]byte(text))
}

// partOverhead is counted for each block or call, so that an endless run of empty ones reaches the limit too.
const partOverhead = 64

// grow counts what the reply holds in memory against its limit.
func (a *answer) grow(bytes int) error {
	a.bytes += bytes
	if a.bytes > messages.MaxReplyBytes {
		return errTooLarge
	}
	return nil
}

func (a *answer) startCall(id, name string) *partialCall {
	call := &partialCall{id: id, name: name}
	a.calls = append(a.calls, call)
	return call
}

func (a *answer) started() bool { return a.text.String() != "" || len(a.calls) > 0 }

// complete is called when the server has ended the reply well.
func (a *answer) complete() error {
	a.text.finish()
	if len(a.calls) == 0 && strings.TrimSpace(a.text.String()) == "" {
		return errEmpty
	}
	return nil
}

func (a *answer) toolCalls() []messages.ToolCall {
	var calls []messages.ToolCall
	for _, call := range a.calls {
		calls = append(calls, messages.ToolCall{
			ID:        cmp.Or(call.id, "call_"+rand.Text()),
			Name:      call.name,
			Arguments: cmp.Or(strings.TrimSpace(call.arguments.String()), "{}"),
		})
	}
	return calls
}

// argumentsObject is a past call's arguments as servers accept them. One that
// was not a JSON object has had its tool error, and must not fail every later request.
func argumentsObject(call messages.ToolCall) string {
	if text := strings.TrimSpace(call.Arguments); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return text
	}
	return "{}"
}

// resultText is a tool message's text. Servers refuse an empty one.
func resultText(message messages.ModelMessage) string {
	if strings.TrimSpace(message.Text) == "" {
		return "(no output)"
	}
	return message.Text
}

// identifier is a past call's name or id in the letters that servers accept.
// A model can write anything there.
func identifier(text string) string {
	plain := strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, text)
	return cmp.Or(plain[:min(len(plain), 64)], "_")
}

func jsonString(text string) json.RawMessage {
	// A string always encodes.
	encoded, _ := json.Marshal(text)
	return encoded
}
