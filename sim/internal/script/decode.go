package script

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/messages"
)

// maxNumber bounds every count in a file, and so what padding and repeats can cost.
const maxNumber = 1_000_000

// reader keeps the first fault in a file, so that its callers need not check after each value.
type reader struct {
	path string
	// ownZone lets a config with no timezone have the machine's, as a real node does.
	ownZone bool
	err     error
}

func (r *reader) fail(line Line, format string, args ...any) {
	if r.err == nil {
		r.err = &textfile.Error{File: r.path, Line: max(int(line), 1), Message: fmt.Sprintf(format, args...)}
	}
}

func present(node config.Node) bool { return node.Scalar || node.List || node.Mapping }

func (r *reader) decode(node config.Node, into reflect.Value) {
	if !present(node) || r.err != nil {
		return
	}
	switch target := into.Addr().Interface().(type) {
	case *config.Node:
		*target = node
	case *Moment:
		*target = Moment{Line: Line(node.Line), text: r.scalar(node)}
	case *messages.Duration:
		if err := target.UnmarshalText([]byte(r.scalar(node))); err != nil {
			r.fail(Line(node.Line), "%s: %v", node.Key, err)
		}
	default:
		r.decodeKind(node, into)
	}
}

func (r *reader) decodeKind(node config.Node, into reflect.Value) {
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		r.decode(node, into.Elem())
	case kind == reflect.Struct:
		r.decodeStruct(node, into)
	case kind == reflect.Slice:
		r.decodeList(node, into)
	case kind == reflect.Bool:
		into.SetBool(r.word(node, []string{"true", "false"}) == "true")
	case into.CanUint():
		into.SetUint(r.number(node, 1<<64-1))
	case into.CanInt():
		into.SetInt(int64(r.number(node, maxNumber)))
	case vocabulary[into.Type()] != nil:
		into.SetString(r.word(node, vocabulary[into.Type()]))
	default:
		into.SetString(r.scalar(node))
	}
}

func (r *reader) decodeList(node config.Node, into reflect.Value) {
	if !node.List {
		r.fail(Line(node.Line), "%s takes a list; start each entry with a dash", node.Key)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(node.Children), len(node.Children)))
	for i, entry := range node.Children {
		entry.Key = "an entry of " + node.Key
		if !present(entry) {
			r.fail(Line(max(entry.Line, node.Line)), "%s is empty", entry.Key)
		}
		r.decode(entry, into.Index(i))
	}
}

func (r *reader) decodeStruct(node config.Node, into reflect.Value) {
	if !node.Mapping {
		r.fail(Line(node.Line), "expected keys with values here, each as `key: value` with a space after the colon")
		return
	}
	if line := into.FieldByName("Line"); line.IsValid() {
		line.SetInt(int64(node.Line))
	}
	known := fieldsOf(into.Type())
	for _, entry := range node.Children {
		index, ok := known[entry.Key]
		if !ok {
			r.fail(Line(entry.Line), "%s", config.UnknownKey(entry.Key, slices.Sorted(maps.Keys(known))))
			return
		}
		r.decode(entry, into.FieldByIndex(index))
	}
}

func (r *reader) scalar(node config.Node) string {
	if !node.Scalar {
		r.fail(Line(node.Line), "%s takes one value; put text that starts with [ or { or holds \": \" in quotes", node.Key)
	}
	return strings.TrimSpace(node.Text)
}

func (r *reader) word(node config.Node, legal []string) string {
	word := strings.ToLower(r.scalar(node))
	if !slices.Contains(legal, word) {
		r.fail(Line(node.Line), "%s cannot be %.40q; use one of %s", node.Key, node.Text, strings.Join(legal, ", "))
	}
	return word
}

func (r *reader) number(node config.Node, most uint64) uint64 {
	number, err := strconv.ParseUint(strings.ReplaceAll(r.scalar(node), "_", ""), 10, 64)
	if err != nil || number > most {
		r.fail(Line(node.Line), "%s cannot be %.40q; write a whole number from 0 to %d in digits alone", node.Key, node.Text, most)
	}
	return number
}

type fieldIndexes map[string][]int

var knownFields sync.Map

// fieldsOf finds a struct's fields by their keys.
func fieldsOf(structType reflect.Type) fieldIndexes {
	cached, _ := knownFields.Load(structType)
	if known, ok := cached.(fieldIndexes); ok {
		return known
	}
	known := fieldIndexes{}
	for _, field := range reflect.VisibleFields(structType) {
		if !field.Anonymous && field.Name != "Line" {
			known[snakeCase(field.Name)] = field.Index
		}
	}
	knownFields.Store(structType, known)
	return known
}

func snakeCase(name string) string {
	var key strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			key.WriteByte('_')
		}
		key.WriteRune(unicode.ToLower(letter))
	}
	return key.String()
}
