package messages

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// FieldKind says how a job's field is written, tidied and shown.
type FieldKind string

// The kinds of field. A string's is its kind tag, and any other's follows from its type.
const (
	// FieldText is one line, trimmed.
	FieldText FieldKind = "text"
	// FieldProse may have many lines.
	FieldProse FieldKind = "prose"
	// FieldShell is run by the shell, so setting it from chat needs approval.
	FieldShell    FieldKind = "shell"
	FieldList     FieldKind = "list"
	FieldSwitch   FieldKind = "switch"
	FieldNumber   FieldKind = "number"
	FieldDuration FieldKind = "duration"
)

// JobField is a field of [Job], read from its tags.
type JobField struct {
	// Name is its key in the file and in JSON.
	Name string
	Kind FieldKind
	// Doc, from the doc tag, is its help in the CLI and the API.
	Doc string
	// Placeholder, from the placeholder tag, stands for its value in the CLI's help.
	Placeholder string
	// Label, from the label tag, puts it on the job's page and in its form. Hint is shown there while it is empty.
	Label, Hint string
	// Action, from the action tag, makes it one of the things that a job can do, and is what the form calls that.
	Action string
	// Choices, from a tag such as choices:"value=Label,…", are its only legal values. The first is the default.
	Choices []FieldChoice
	// Lower, from the tag case:"lower", means that its letter case does not matter.
	Lower bool
	// InChat means that a chat tag lists it in the schedule tool, and ChatDoc is that tag's text.
	InChat  bool
	ChatDoc string
	// NeedsApproval is true of a shell command, and of a field with the tag approve:"true".
	NeedsApproval bool

	index int
}

// FieldChoice is a legal value of a field, with what the pages call it.
type FieldChoice struct{ Value, Label string }

// JobFields lists the fields of [Job] in order. Where a text says "a channel or none", the channels are spelt out.
func JobFields() []JobField {
	fields, choices := slices.Clone(jobFields), ChannelChoices(string(NotifyNone))
	spell := func(text string) string { return strings.Replace(text, "a channel or none", choices, 1) }
	for i, field := range fields {
		fields[i].Doc, fields[i].ChatDoc = spell(field.Doc), spell(field.ChatDoc)
	}
	return fields
}

var jobFields = func() (fields []JobField) {
	for declared := range reflect.TypeFor[Job]().Fields() {
		tag := declared.Tag
		field := JobField{
			Kind: kindOf(declared), Doc: tag.Get("doc"), Placeholder: tag.Get("placeholder"), Label: tag.Get("label"), Hint: tag.Get("hint"),
			Action: tag.Get("action"), Lower: tag.Get("case") == "lower", index: len(fields),
		}
		field.Name, _, _ = strings.Cut(tag.Get("json"), ",")
		field.ChatDoc, field.InChat = tag.Lookup("chat")
		field.NeedsApproval = field.Kind == FieldShell || tag.Get("approve") == "true"
		for choice := range strings.SplitSeq(tag.Get("choices"), ",") {
			if value, label, found := strings.Cut(choice, "="); found {
				field.Choices, field.Lower = append(field.Choices, FieldChoice{value, label}), true
			}
		}
		fields = append(fields, field)
	}
	return fields
}()

func kindOf(declared reflect.StructField) FieldKind {
	switch reflect.Zero(declared.Type).Interface().(type) {
	case []string:
		return FieldList
	case bool:
		return FieldSwitch
	case int:
		return FieldNumber
	case Duration, *Duration:
		return FieldDuration
	}
	kind := FieldKind(declared.Tag.Get("kind"))
	if declared.Type.Kind() != reflect.String || !slices.Contains([]FieldKind{FieldText, FieldProse, FieldShell}, kind) {
		panic("messages: Job." + declared.Name + " must be a list of strings, a bool, an int, a Duration, or a string with a kind tag")
	}
	return kind
}

// In returns the field within a job, to be read or set.
func (f JobField) In(job *Job) reflect.Value { return reflect.ValueOf(job).Elem().Field(f.index) }

// Text is the job's value as a person would type it, or empty if it is unset.
func (f JobField) Text(job Job) string {
	switch value := f.In(&job); {
	case value.IsZero():
		return ""
	case f.Kind == FieldList:
		return strings.Join(value.Interface().([]string), ", ")
	default:
		return fmt.Sprint(value.Interface())
	}
}
