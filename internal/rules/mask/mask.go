// Package mask puts the names of secrets in place of their values.
package mask

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Shortest is the least length of a value that is masked. A shorter one is
// mostly a flag or a port, and hiding it would garble ordinary text.
const Shortest = 6

// Mask knows some secrets. The zero value knows none.
type Mask struct {
	// forms are longest first, so that a value that holds another is masked whole.
	forms []form
}

// form is a way in which a secret may be printed.
type form struct{ text, name string }

// Of returns the mask for the node's secrets, and for more variables.
func Of(settings *messages.Settings, getenv func(string) string, more ...string) Mask {
	var forms []form
	for _, name := range slices.Concat(settings.FileSecrets, settings.SecretEnv, more) {
		// Output is handled a line at a time, so each line of a value counts by itself.
		for line := range strings.Lines(getenv(name)) {
			line = strings.TrimSpace(line)
			if len(line) < Shortest {
				continue
			}
			quoted := strconv.Quote(line)
			for _, text := range []string{line, quoted[1 : len(quoted)-1], url.QueryEscape(line)} {
				forms = append(forms, form{text, name})
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b form) int { return cmp.Or(len(b.text)-len(a.text), cmp.Compare(a.text, b.text)) })
	return Mask{slices.CompactFunc(forms, func(a, b form) bool { return a.text == b.text })}
}

// Empty reports whether the mask knows no secret.
func (m Mask) Empty() bool { return len(m.forms) == 0 }

// Text returns the text with [NAME] in place of each value.
func (m Mask) Text(text string) string {
	for _, secret := range m.forms {
		text = strings.ReplaceAll(text, secret.text, "["+secret.name+"]")
	}
	return text
}

// Split is for text that is still coming. It holds back an end that may be the
// start of a value, which the caller puts before the next piece.
func (m Mask) Split(text string) (safe, held string) {
	text = m.Text(text)
	cut := len(text)
	for _, secret := range m.forms {
		for at := max(len(text)-len(secret.text), 0); at < cut; at++ {
			if strings.HasPrefix(secret.text, text[at:]) {
				cut = at
			}
		}
	}
	return text[:cut], text[cut:]
}

// freeText names the fields of messages that hold free text. Ids, names and a job's
// definition are not among them: changing those would change what the node does.
var freeText = []string{"Text", "Summary", "Body", "Title", "Cause", "Reason", "Error", "Message", "System"}

// In masks the free text within a message, which must be a pointer.
func (m Mask) In(message any) {
	if !m.Empty() {
		m.walk(reflect.ValueOf(message), false)
	}
}

func (m Mask) walk(value reflect.Value, isText bool) {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		m.walk(value.Elem(), isText)
	case kind == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() {
				m.walk(inner, slices.Contains(freeText, field.Name))
			}
		}
	case kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		for i := range value.Len() {
			m.walk(value.Index(i), isText)
		}
	case !isText || !value.CanSet():
	case kind == reflect.Slice:
		value.SetBytes([]byte(m.Text(string(value.Bytes()))))
	case kind == reflect.String:
		if masked := m.Text(value.String()); masked != value.String() {
			value.SetString(masked)
		}
	}
}
