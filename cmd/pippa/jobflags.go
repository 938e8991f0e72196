package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// flagFields leaves out the id, which is an argument.
var flagFields = slices.DeleteFunc(messages.JobFields(), func(field messages.JobField) bool { return field.Name == "id" })

// jobFlags has a flag for each of a job's fields.
type jobFlags struct {
	// Flags points to a struct that is built from flagFields. A flag that was not given is nil in it.
	Flags any `embed:""`
}

func newJobFlags() jobFlags {
	flags := make([]reflect.StructField, len(flagFields))
	for i, field := range flagFields {
		// Durations and numbers are taken as text, so that an empty value can unset one.
		holder, tag := reflect.TypeFor[*string](), fmt.Sprintf("name:%q help:%q", strings.ReplaceAll(field.Name, "_", "-"), field.Doc)
		if field.Kind == messages.FieldSwitch {
			holder, tag = reflect.TypeFor[*bool](), tag+` negatable:""`
		} else {
			tag += fmt.Sprintf(" placeholder:%q", cmp.Or(field.Placeholder, strings.ToUpper(string(field.Kind))))
		}
		if field.Kind == messages.FieldList {
			holder = reflect.TypeFor[[]string]()
		}
		if field.Action != "" {
			tag += ` xor:"action"`
		}
		flags[i] = reflect.StructField{Name: strings.ToUpper(field.Name), Type: holder, Tag: reflect.StructTag(tag)}
	}
	return jobFlags{reflect.New(reflect.StructOf(flags)).Interface()}
}

// patch holds the flags that were given, as a JSON merge patch.
func (f jobFlags) patch() map[string]any {
	patch := map[string]any{}
	for i, field := range flagFields {
		flag := reflect.ValueOf(f.Flags).Elem().Field(i)
		if flag.IsNil() {
			continue
		}
		value := reflect.Indirect(flag).Interface()
		if value == "" || field.Kind == messages.FieldList && flag.Len() == 0 {
			value = nil
		} else if number, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value))); err == nil && field.Kind == messages.FieldNumber {
			value = number
		}
		patch[field.Name] = value
	}
	return patch
}
