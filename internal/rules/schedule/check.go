package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxJobIDBytes = 100
	maxNameBytes  = 1000
	idCharacters  = "abcdefghijklmnopqrstuvwxyz0123456789._-:"
)

var jobFields = messages.JobFields()

// FieldError says what is wrong with one field of a job.
type FieldError struct {
	// Field is the field's name in the file and in JSON.
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// Unwrap makes the error an invalid request.
func (e *FieldError) Unwrap() error { return messages.Invalid.Errorf("%s", e.Error()) }

func refuse(field, format string, args ...any) error {
	return &FieldError{field, fmt.Sprintf(format, args...)}
}

// CheckJob returns the job in its normal form, or a [*FieldError]. With nil
// settings, it does not check that the channel, queue, model and tools that it names exist.
func CheckJob(job messages.Job, settings *messages.Settings) (messages.Job, error) {
	job = normal(job)
	parsed, err := Of(job, time.UTC)
	if err == nil && job.Timezone != "" {
		job.Timezone = parsed.Zone().String()
	}
	err = cmp.Or(checkNames(job), err, checkAction(job), checkValues(job), checkTriggers(job), checkSecrets(job), checkNotify(job))
	if err == nil && settings != nil {
		err = CheckReferences(job, settings)
	}
	return job, err
}

// CheckAhead refuses a one-time job whose time has passed, with a [*FieldError].
func CheckAhead(job messages.Job, owner *time.Location, now time.Time) error {
	slots, err := Of(job, owner)
	if err != nil {
		return err
	}
	if at, once := slots.Once(); once && !at.After(now) {
		const layout = "2006-01-02 15:04:05 MST"
		return refuse("schedule", "%s is in the past; it is now %s", at.Format(layout), now.In(slots.Zone()).Format(layout))
	}
	return nil
}

// SuggestID makes an id from the first words of the job's name, or else of its action.
func SuggestID(job messages.Job) messages.JobID {
	const mostWords, mostBytes = 4, 40
	text := strings.ToLower(cmp.Or(strings.TrimSpace(job.Name), job.Remind, job.Prompt, job.Command))
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := strings.Join(words[:min(len(words), mostWords)], "-")
	return messages.JobID(cmp.Or(strings.TrimSuffix(id[:min(len(id), mostBytes)], "-"), "job"))
}

func normal(job messages.Job) messages.Job {
	job.Notify = job.Notify.Normal()
	// An empty list is not stored, and a missing one sets no limit.
	if job.Secrets != nil && len(job.Secrets) == 0 {
		job.Secrets = []string{messages.NoSecrets}
	}
	job.Schedule = strings.Join(strings.Fields(job.Schedule), " ")
	for _, field := range jobFields {
		switch value := field.In(&job); field.Kind {
		case messages.FieldText, messages.FieldProse, messages.FieldShell:
			value.SetString(tidy(field, value.String()))
		case messages.FieldList:
			var kept []string
			for _, entry := range value.Interface().([]string) {
				if tidied := tidy(field, entry); tidied != "" {
					kept = append(kept, tidied)
				}
			}
			value.Set(reflect.ValueOf(kept))
		case messages.FieldSwitch, messages.FieldNumber, messages.FieldDuration:
		}
	}
	return job
}

func tidy(field messages.JobField, text string) string {
	if field.Lower {
		text = strings.ToLower(text)
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

// checkValues refuses what a field's declaration rules out.
func checkValues(job messages.Job) error {
	for _, field := range jobFields {
		value := reflect.Indirect(field.In(&job))
		switch {
		case field.Kind == messages.FieldShell && strings.ContainsRune(value.String(), 0):
			return refuse(field.Name, "it holds a NUL character")
		case value.CanInt() && value.Int() < 0:
			return refuse(field.Name, "it is negative")
		case field.Choices != nil:
			var legal []string
			for _, choice := range field.Choices {
				legal = append(legal, choice.Value)
			}
			if err := oneOf(field.Name, value.String(), legal...); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkNames(job messages.Job) error {
	id := string(job.ID)
	switch {
	case id == "":
		return refuse("id", "it is missing; give the job a short one, such as nightly-backup")
	case len(id) > maxJobIDBytes:
		return refuse("id", "it is longer than %d characters", maxJobIDBytes)
	case strings.Trim(id, idCharacters) != "" || strings.ContainsAny(id[:1], ".-:"):
		return refuse("id", "%q must start with a letter or digit, and hold only a-z, 0-9 and . _ - :", id)
	case len(job.Name) > maxNameBytes:
		return refuse("name", "it is longer than %d bytes", maxNameBytes)
	}
	return nil
}

func checkAction(job messages.Job) error {
	switch action := job.Action(); {
	case job.Expect && (job.Prompt != "" || action != messages.DoExpect):
		return refuse("expect", "such a job has no action; remove its prompt, command or remind")
	case job.Prompt == "" && action == messages.DoPrompt:
		return refuse("prompt", "a job needs one of prompt, command and remind")
	case job.Prompt != "" && action != messages.DoPrompt, job.Command != "" && job.Remind != "":
		return refuse(string(action), "a job takes only one of prompt, command and remind")
	case len(job.Skills) > 0 && action != messages.DoPrompt:
		return refuse("skills", "they go with a prompt")
	}
	return nil
}

func checkNotify(job messages.Job) error {
	legal := []messages.Notify{messages.NotifyChief}
	for _, channel := range messages.AllChannels() {
		legal = append(legal, messages.Notify(channel))
	}
	err := oneOf("notify", job.Notify, append(legal, messages.NotifyNone)...)
	if err == nil && job.Remind != "" && (job.Notify == "" || job.Notify == messages.NotifyNone) {
		return refuse("notify", "a reminder must go somewhere; set it to chief, %s", messages.ChannelChoices())
	}
	return err
}

// jobTools are the built-in tools that a job has or may list.
var jobTools = []string{
	messages.ToolRead, messages.ToolSearch, messages.ToolStatus, messages.ToolWrite, messages.ToolRemember, messages.ToolFetch,
}

// CheckReferences returns a [*FieldError] if the job names a channel, queue, model or tool that the settings lack.
func CheckReferences(job messages.Job, settings *messages.Settings) error {
	if channel, named := job.Notify.Channel(); named && !settings.Channels.Has(channel) {
		return refuse("notify", "%s", channel.NotConfigured())
	}
	if err := cmp.Or(entryOf("queue", job.Queue, settings.Queues), entryOf("model", job.Model, settings.Models)); err != nil {
		return err
	}
	for _, tool := range job.Tools {
		// Only a running server knows its own tools' names.
		server, _, _ := strings.Cut(tool, "__")
		if _, defined := settings.MCP[server]; defined {
			continue
		}
		if err := oneOf("tools", tool, slices.Concat(jobTools, slices.Sorted(maps.Keys(settings.MCP)))...); err != nil {
			return err
		}
	}
	return nil
}

func entryOf[V any](field, name string, entries map[string]V) error {
	_, found := entries[name]
	switch {
	case found, name == "", field == "model" && name == messages.DefaultModel:
		return nil
	case len(entries) == 0:
		return refuse(field, "%.60q is not defined; add it under %ss in pippa.yaml", name, field)
	default:
		return oneOf(field, name, slices.Sorted(maps.Keys(entries))...)
	}
}

func oneOf[T ~string](field string, value T, legal ...T) error {
	if value == "" || slices.Contains(legal, value) {
		return nil
	}
	return refuse(field, "%.60q is not one of %s", value, wordlist.Commas(legal))
}
