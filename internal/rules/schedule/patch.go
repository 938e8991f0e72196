package schedule

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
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
	names := make([]string, len(jobFields))
	for i, field := range jobFields {
		names[i] = field.Name
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		index := slices.Index(names, name)
		if index < 0 {
			return job, refuse(name, "a job has no such field; it has %s", strings.Join(names, ", "))
		}
		value := jobFields[index].In(&job)
		value.SetZero()
		err := json.Unmarshal(values[name], value.Addr().Interface())
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
			return job, refuse(name, "it must be %s, not %.60s", kindInWords(jobFields[index].Kind), bytes.TrimSpace(values[name]))
		}
		if err != nil {
			return job, refuse(name, "%v", err)
		}
	}
	return job, nil
}

func kindInWords(kind messages.FieldKind) string {
	switch kind {
	case messages.FieldText, messages.FieldProse, messages.FieldShell:
		return "text"
	case messages.FieldList:
		return "a list of names"
	case messages.FieldSwitch:
		return "true or false"
	case messages.FieldNumber:
		return "a whole number"
	case messages.FieldDuration:
		return `a duration such as "90s"`
	}
	panic("schedule: unknown kind of field " + kind)
}
