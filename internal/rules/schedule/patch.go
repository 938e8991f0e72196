package schedule

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Patch applies a JSON merge patch to a job; applied to the zero job, it
// decodes one. A field that is unknown or of the wrong type is a [*FieldError].
// The result still has to pass [CheckJob].
func Patch(job messages.Job, patch []byte) (messages.Job, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(patch, &values); err != nil || values == nil {
		return job, messages.Invalid.Errorf(`a job is a JSON object, such as {"schedule": "@daily", "command": "df -h"}`)
	}
	fields := reflect.ValueOf(&job).Elem()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		index := slices.Index(jobFields, name)
		if index < 0 {
			return job, refuse(name, "a job has no such field; it has %s", strings.Join(jobFields, ", "))
		}
		field := fields.Field(index)
		field.SetZero()
		if err := json.Unmarshal(values[name], field.Addr().Interface()); err != nil {
			return job, wrongValue(name, values[name], field.Kind(), err)
		}
	}
	return job, nil
}

var jobFields = func() (names []string) {
	for field := range reflect.TypeFor[messages.Job]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}()

func wrongValue(name string, value json.RawMessage, kind reflect.Kind, err error) error {
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
		return refuse(name, "%v", err)
	}
	wanted := map[reflect.Kind]string{reflect.String: "text", reflect.Bool: "true or false", reflect.Slice: "a list of names"}[kind]
	if wanted == "" {
		wanted = `a duration such as "90s"`
	}
	return refuse(name, "it must be %s, not %.60s", wanted, bytes.TrimSpace(value))
}
