package events

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

// matcher compares the fields that a scenario wrote with a record. It reads Go
// values and not their JSON, so that it can tell a misspelt field from an empty one.
type matcher struct {
	now     time.Time
	badTime bool
	// fields says of each field that was looked for whether any record had it. Requests, for one, are of many types.
	fields map[string]bool
}

// fault says what is wrong with the event as it was written, if anything is.
func (m *matcher) fault() string {
	for _, key := range slices.Sorted(maps.Keys(m.fields)) {
		if !m.fields[key] {
			return fmt.Sprintf("there is no field %q", key)
		}
	}
	if m.badTime {
		return "write a time as now, now+5m or 2027-01-04T09:00:00Z"
	}
	return ""
}

func (m *matcher) fits(want yamlfile.Node, record any) bool {
	return want.Shape == yamlfile.Null || m.matches(want, reflect.ValueOf(record))
}

func (m *matcher) matches(want yamlfile.Node, got reflect.Value) bool {
	for got.Kind() == reflect.Pointer || got.Kind() == reflect.Interface {
		got = got.Elem()
	}
	switch {
	case want.Shape == yamlfile.Null:
		return !got.IsValid() || got.IsZero() || got.Kind() == reflect.Slice && got.Len() == 0
	case !got.IsValid():
		return false
	case want.Shape == yamlfile.Mapping:
		// Every field is looked at, so that a misspelt one shows whatever the others hold.
		all := true
		for _, field := range want.Children {
			all = m.matches(field, m.field(got, field.Key)) && all
		}
		return all
	case want.Shape == yamlfile.List:
		return got.Kind() == reflect.Slice && m.inOrder(want.Children, got)
	}
	if at, isTime := got.Interface().(time.Time); isTime && strings.HasPrefix(want.Text, "now") {
		return at.Sub(m.now.Add(m.offset(want.Text))).Abs() <= time.Second
	}
	return textMatches(want.Text, asText(got))
}

func (m *matcher) field(record reflect.Value, key string) reflect.Value {
	if record.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	fields := reflect.VisibleFields(record.Type())
	at := slices.IndexFunc(fields, func(field reflect.StructField) bool {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return field.IsExported() && (name == key || strings.EqualFold(field.Name, strings.ReplaceAll(key, "_", "")))
	})
	if m.fields == nil {
		m.fields = map[string]bool{}
	}
	m.fields[key] = m.fields[key] || at >= 0
	if at < 0 {
		return reflect.Value{}
	}
	// A field of an embedded record that is missing is empty.
	value, _ := record.FieldByIndexErr(fields[at].Index)
	return value
}

// inOrder reports whether the list has such entries in this order, with any others between them.
func (m *matcher) inOrder(want []yamlfile.Node, list reflect.Value) bool {
	if len(want) == 0 {
		return list.Len() == 0
	}
	for _, entry := range list.Seq2() {
		if len(want) > 0 && m.matches(want[0], entry) {
			want = want[1:]
		}
	}
	return len(want) == 0
}

// offset reads now, now+5m or now-1h.
func (m *matcher) offset(text string) time.Duration {
	rest := strings.TrimPrefix(text, "now")
	if rest == "" {
		return 0
	}
	var by messages.Duration
	sign := map[byte]int{'+': 1, '-': -1}[rest[0]]
	if by.UnmarshalText([]byte(rest[1:])) != nil || sign == 0 {
		m.badTime = true
	}
	return time.Duration(sign) * by.Std()
}

func asText(value reflect.Value) string {
	// Whatever a trace holds can be encoded.
	encoded, _ := json.Marshal(value.Interface())
	var text string
	if json.Unmarshal(encoded, &text) != nil {
		return string(encoded)
	}
	return text
}

// textMatches lets each * stand for any text.
func textMatches(pattern, text string) bool {
	first, rest, wild := strings.Cut(pattern, "*")
	text, begins := strings.CutPrefix(text, first)
	if !begins || !wild {
		return begins && text == ""
	}
	parts := strings.Split(rest, "*")
	for _, part := range parts[:len(parts)-1] {
		var found bool
		_, text, found = strings.Cut(text, part)
		if !found {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}
