package forget

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const maxExamples = 5

// Records is the records of one kind that have the text.
type Records struct {
	Kind     string   `json:"kind" doc:"The table, as in an export"`
	Count    int      `json:"count"`
	Examples []string `json:"examples" doc:"The keys of the first five"`
}

func noted(list []Records, record persistence.Record) []Records {
	if len(list) == 0 || list[len(list)-1].Kind != record.Table {
		list = append(list, Records{Kind: record.Table})
	}
	last := &list[len(list)-1]
	last.Count++
	if last.Count <= maxExamples {
		last.Examples = append(last.Examples, strings.TrimSpace(fmt.Sprintln(record.Key...)))
	}
	return list
}

// editor removes the text from records, and lists them in the plan.
func (p *Plan) editor(text Text) persistence.Edit {
	return func(record persistence.Record) bool {
		// A provider may have encrypted it, so there is no telling what it holds. Turns work without it.
		if record.Table == persistence.Thinking.Name() {
			p.Reasonings++
			return false
		}
		s := scrubber{text: text, keepsKey: record.KeepsKey}
		s.walk(reflect.ValueOf(record.Value), false)
		if s.changed {
			p.Changed = noted(p.Changed, record)
		}
		if s.inName {
			p.InNames = noted(p.InNames, record)
		}
		if job, isJob := record.Value.(*messages.JobRecord); isJob && s.changed {
			p.Jobs = append(p.Jobs, job.Job.ID)
		}
		return true
	}
}

// names are the fields of type string that the node looks things up by or parses. A field of a named type, such as an id
// or a state, is one too. Every other string is text, so that a new field is forgotten from without being listed anywhere.
var names = []string{
	"id", "call_id", "digest", "hash", "token", "nonce", "facts", "session", "schedule", "timezone", "timing",
	"tool", "tools", "model", "model_down", "app", "queue", "secrets", "hook_secret_env", "repo", "base", "branch",
}

// scrubber goes through one record.
type scrubber struct {
	text            Text
	keepsKey        func() bool
	changed, inName bool
}

func (s *scrubber) walk(value reflect.Value, isName bool) {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		s.walk(value.Elem(), isName)
	case kind == reflect.Struct:
		for field, inner := range value.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() || field.Anonymous {
				s.walk(inner, slices.Contains(names, name))
			}
		}
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		text := string(value.Bytes())
		s.walk(reflect.ValueOf(&text), isName)
		if text != string(value.Bytes()) {
			value.SetBytes([]byte(text))
		}
	case kind == reflect.Slice:
		for i := range value.Len() {
			s.walk(value.Index(i), isName)
		}
	case kind == reflect.Map:
		for _, key := range value.MapKeys() {
			newKey, entry := settable(key), settable(value.MapIndex(key))
			s.walk(newKey, isName)
			s.walk(entry, isName)
			value.SetMapIndex(key, reflect.Value{})
			value.SetMapIndex(newKey, entry)
		}
	case kind == reflect.String:
		s.scrub(value, isName || value.Type() != reflect.TypeFor[string]())
	}
}

func settable(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}

func (s *scrubber) scrub(value reflect.Value, isName bool) {
	was := value.String()
	without := s.text.removeFrom(was)
	if without == was {
		return
	}
	value.SetString(without)
	if isName || !s.keepsKey() {
		value.SetString(was)
		s.inName = true
		return
	}
	s.changed = true
}
