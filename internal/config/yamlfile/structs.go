package yamlfile

import (
	"encoding"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

// Structs says how to fill structs whose fields' names, in snake_case, are their
// keys. A field called Line gets the line, and one of type [Node] is kept as it is.
type Structs struct {
	// Words lists the legal values of each string type that has a fixed set.
	Words map[reflect.Type][]string
	// MaxInt bounds every int.
	MaxInt int64
}

// Into returns the setter that fills what the pointer points to.
func (s Structs) Into(d *Decoder, pointer any) Setter {
	return func(v Node) { s.fill(d, reflect.ValueOf(pointer).Elem(), v) }
}

func (s Structs) fill(d *Decoder, into reflect.Value, v Node) {
	if d.Err != nil {
		return
	}
	if into.Kind() == reflect.Struct && into.FieldByName("Line").IsValid() {
		into.FieldByName("Line").SetInt(int64(v.Line))
	}
	switch target := into.Addr().Interface().(type) {
	case *Node:
		*target = v
	case *bool:
		d.Flag(target)(v)
	case *uint64:
		number, err := strconv.ParseUint(strings.ReplaceAll(d.Scalar(v), "_", ""), 10, 64)
		if err != nil {
			Whole(d, new(int64), 0, math.MaxInt64)(v)
		}
		*target = number
	case *time.Duration:
		d.Duration((*messages.Duration)(target), 0)(v)
	case encoding.TextUnmarshaler:
		if err := target.UnmarshalText([]byte(d.Scalar(v))); err != nil {
			d.Fail(v.Line, "%s: %v", v.Key, err)
		}
	default:
		s.fillByKind(d, into, v)
	}
}

func (s Structs) fillByKind(d *Decoder, into reflect.Value, v Node) {
	switch kind := into.Kind(); {
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		s.fill(d, into.Elem(), v)
	case kind == reflect.Struct:
		known := Fields{}
		for _, field := range reflect.VisibleFields(into.Type()) {
			if field.IsExported() && !field.Anonymous && field.Name != "Line" {
				known[KeyOf(field.Name)] = func(v Node) { s.fill(d, into.FieldByIndex(field.Index), v) }
			}
		}
		d.Read(v, known)
	case kind == reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for _, entry := range d.Entries(v) {
			value := reflect.New(into.Type().Elem()).Elem()
			s.fill(d, value, entry)
			into.SetMapIndex(reflect.ValueOf(entry.TypedKey).Convert(into.Type().Key()), value)
		}
	case kind == reflect.Slice && into.Type().Elem().Kind() == reflect.Uint8:
		into.SetBytes([]byte(d.Scalar(v)))
	case kind == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(v.Children), len(v.Children)))
		for i, item := range d.items(v) {
			if item.Shape == Null {
				d.Fail(max(item.Line, v.Line), "%s is empty", item.Key)
			}
			s.fill(d, into.Index(i), item)
		}
	case into.CanInt():
		var number int64
		Whole(d, &number, 0, s.MaxInt)(v)
		into.SetInt(number)
	case into.CanUint():
		var number int64
		Whole(d, &number, 0, s.MaxInt)(v)
		into.SetUint(uint64(number))
	case s.Words[into.Type()] != nil:
		var word string
		OneOf(d, &word, s.Words[into.Type()]...)(v)
		into.SetString(word)
	default:
		into.SetString(d.Scalar(v))
	}
}

// KeyOf is the key of a struct's field.
func KeyOf(name string) string {
	var key strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) && !unicode.IsUpper(rune(name[i-1])) {
			key.WriteByte('_')
		}
		key.WriteRune(unicode.ToLower(letter))
	}
	return key.String()
}
