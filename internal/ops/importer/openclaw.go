package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// openClawJob is an entry of `openclaw cron list --all --json`.
type openClawJob struct {
	ID, Name, DeclarationKey string
	Enabled                  *bool
	Schedule                 struct {
		Kind, Expr, TZ, At string
		EveryMs, StaggerMs int64
	}
	Payload struct {
		Kind, Text, Message, Model, Cwd string
		Argv, ToolsAllow                []string
		Env                             map[string]string
		TimeoutSeconds                  uint32
	}
	Delivery struct{ Mode, Channel, To string }
}

func (j openClawJob) entry(base messages.Job) Entry {
	if j.DeclarationKey != "" {
		return skipped("%.80q is one of OpenClaw's own jobs", j.Name)
	}
	entry := fromList(base, j.ID, j.Name, j.Enabled)
	job := entry.Job
	switch j.Schedule.Kind {
	case "cron":
		job.Schedule, job.Timezone = j.Schedule.Expr, j.Schedule.TZ
	case "every":
		job.Schedule = "every " + messages.Duration(time.Duration(j.Schedule.EveryMs)*time.Millisecond).String()
		entry.AddNote("its interval counts from the import")
	case "at":
		job.Schedule = "at " + j.Schedule.At
	default:
		return skipped("%.80q has a schedule of the kind %.40q, which Pippa lacks", j.Name, j.Schedule.Kind)
	}
	if j.Schedule.StaggerMs > 0 {
		entry.AddNote("it runs on time, without its stagger")
	}
	switch payload := j.Payload; {
	case payload.Kind == "command" && len(payload.Argv) > 0:
		job.Command = j.command()
	case payload.Kind == "systemEvent" && j.Schedule.Kind == "at":
		job.Remind, job.Timeout, job.Notify = payload.Text, 0, cmp.Or(job.Notify, messages.NotifyChief)
	case payload.Kind == "systemEvent":
		job.Prompt, job.Timeout = payload.Text, 0
		entry.AddNote("it runs in a conversation of its own, not in the main one")
	case payload.Kind == "agentTurn":
		job.Prompt, job.Timeout = payload.Message, 0
	default:
		return skipped("%.80q has a payload of the kind %.40q, which Pippa lacks", j.Name, payload.Kind)
	}
	job.Timeout = cmp.Or(messages.Duration(time.Duration(j.Payload.TimeoutSeconds)*time.Second), job.Timeout)
	if j.Payload.Model != "" {
		entry.AddNote("its model, %.60q, is not carried over", j.Payload.Model)
	}
	if len(j.Payload.ToolsAllow) > 0 {
		entry.AddNote("its tools are not carried over; it has read, search and status")
	}
	if j.Delivery.Mode != "" && j.Delivery.Mode != "none" {
		entry.deliverTo(cmp.Or(j.Delivery.Channel, j.Delivery.Mode), j.Delivery.To)
	}
	return entry
}

func (j openClawJob) command() string {
	var words []string
	if j.Payload.Cwd != "" {
		words = append(words, "cd", quote(j.Payload.Cwd), "&&")
	}
	if len(j.Payload.Env) > 0 {
		words = append(words, "env", "--")
	}
	for _, name := range slices.Sorted(maps.Keys(j.Payload.Env)) {
		words = append(words, quote(name+"="+j.Payload.Env[name]))
	}
	for _, argument := range j.Payload.Argv {
		words = append(words, quote(argument))
	}
	return strings.Join(words, " ")
}
