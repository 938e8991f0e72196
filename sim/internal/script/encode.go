package script

import (
	"encoding"
	"fmt"
	"reflect"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
)

// Encode returns the YAML that reads back as the value, which is a [File] or a part of one. Zero fields are left out.
func Encode(value any) yamlfile.Node { return encode(reflect.ValueOf(value)) }

func encode(value reflect.Value) yamlfile.Node {
	value = reflect.Indirect(value)
	switch known := value.Interface().(type) {
	case yamlfile.Node:
		return known
	case encoding.TextMarshaler:
		// Only a negative duration has no text, and it then reads as a mistake on its line.
		text, _ := known.MarshalText()
		return yamlfile.Pair("", string(text))
	}
	switch value.Kind() { //nolint:exhaustive // Any other kind is a scalar.
	case reflect.Struct:
		mapping := yamlfile.Node{Shape: yamlfile.Mapping}
		for _, field := range reflect.VisibleFields(value.Type()) {
			if inner := value.FieldByIndex(field.Index); !field.Anonymous && field.Name != "Line" && !inner.IsZero() {
				mapping.Children = append(mapping.Children, Keyed(yamlfile.KeyOf(field.Name), encode(inner)))
			}
		}
		return mapping
	case reflect.Slice:
		list := yamlfile.Node{Shape: yamlfile.List}
		for _, entry := range value.Seq2() {
			list.Children = append(list.Children, encode(entry))
		}
		return list
	default:
		return yamlfile.Pair("", fmt.Sprint(value.Interface()))
	}
}

// Keyed makes the value an entry of a mapping.
func Keyed(key string, value yamlfile.Node) yamlfile.Node {
	value.Key = key
	return value
}

// Mapping is an entry that holds others.
func Mapping(key string, entries ...yamlfile.Node) yamlfile.Node {
	return yamlfile.Node{Shape: yamlfile.Mapping, Key: key, Children: entries}
}
