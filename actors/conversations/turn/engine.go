package turn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// The tools here act on the engine itself, through the same requests as the API.

// engineArguments is what the three tools read of their arguments.
type engineArguments struct {
	Action string `json:"action"`
	ID     string `json:"id"`
	Text   string `json:"text"`
	messages.NewItem
}

func parse(arguments string) (engineArguments, error) {
	var parsed engineArguments
	err := json.Unmarshal([]byte(arguments), &parsed)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("the arguments are not valid: %s cannot be a %s", mistyped.Field, mistyped.Value)
	}
	return parsed, err
}

func resultOf(text string, err error) messages.ToolResult {
	if err != nil {
		return messages.ToolResult{Text: err.Error(), Failed: true}
	}
	return messages.ToolResult{Text: text}
}

func (t *turn) status(arguments string, done func(messages.ToolResult)) {
	parsed, err := parse(arguments)
	if err != nil {
		done(resultOf("", err))
		return
	}
	store, settings, now := t.Store, t.Settings(), t.Now()
	t.cancelWait = kit.Read(t.Self, func() messages.ToolResult {
		return resultOf(view.Status(store, settings, now, parsed.ID))
	}, done)
}

func (t *turn) schedule(arguments string, done func(messages.ToolResult)) {
	parsed, err := parse(arguments)
	if err != nil {
		done(resultOf("", err))
		return
	}
	id := messages.JobID(parsed.ID)
	describe := func(record messages.JobRecord, err error) {
		if err != nil {
			done(resultOf("", err))
			return
		}
		store, settings, now := t.Store, t.Settings(), t.Now()
		t.cancelWait = kit.Read(t.Self, func() messages.ToolResult {
			return resultOf(view.Scheduled(view.DescribeJob(store, settings, now, record), settings), nil)
		}, done)
	}
	switch parsed.Action {
	case "add", "create", "":
		given := schedule.PatchOfCall(arguments)
		job, err := schedule.Patch(messages.Job{}, given)
		if err != nil {
			done(resultOf("", err))
			return
		}
		job.ID = id
		job = outcome.ChatDefaults(job, given, t.task.Spec.Doorway, t.Settings().Channels)
		kit.Ask(t.Self, messages.Scheduler, &messages.CreateJob{Job: job}, describe)
	case "change", "edit", "update":
		kit.Ask(t.Self, messages.Scheduler, &messages.EditJob{ID: id, Patch: schedule.PatchOfCall(arguments)}, describe)
	case "remove", "delete":
		kit.Ask(t.Self, messages.Scheduler, &messages.RemoveJob{ID: id}, func(_ messages.JobRecord, err error) {
			done(resultOf("Removed the job "+parsed.ID+".", err))
		})
	default:
		done(resultOf("", errors.New("the arguments are not valid: action is add, change or remove")))
	}
}

func (t *turn) coop(arguments string, done func(messages.ToolResult)) {
	parsed, err := parse(arguments)
	switch {
	case err != nil:
		done(resultOf("", err))
	case parsed.Action == "add", parsed.Action == "" && parsed.Title != "":
		kit.Ask(t.Self, messages.Ledger, &messages.AddItem{By: messages.Owner, Item: parsed.NewItem}, func(item messages.Item, err error) {
			done(resultOf("Added "+string(item.ID)+" to Coop.", err))
		})
	case parsed.Action == "reply":
		request := &messages.ReplyToItem{By: messages.Owner, Item: messages.ItemID(parsed.ID), Text: cmp.Or(parsed.Text, parsed.Body)}
		kit.Ask(t.Self, messages.Ledger, request, func(_ messages.ItemReply, err error) {
			done(resultOf("Replied to "+parsed.ID+".", err))
		})
	default:
		done(resultOf("", errors.New("the arguments are not valid: action is add or reply")))
	}
}
