package world

import (
	"encoding/json"
	"iter"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
)

// mistake is a request that must be refused, whatever happens while it is on its way.
type mistake func(*World)

func wrong[T any](to messages.Address, what string, request messages.Request[T]) mistake {
	return func(w *World) {
		w.kernel.Record("mistake", what)
		machine.Request(w.node, to, request, func(_ T, err error) { w.check.Refused(what, err) })
	}
}

// makeMistakes sends a few, aimed at records that exist.
func (w *World) makeMistakes() {
	const atOnce = 4
	w.look(func(store persistence.Reader) {
		all := slices.Concat(w.talkMistakes(store), w.jobMistakes(store), w.itemMistakes(store), w.workerMistakes(store))
		for _, at := range w.whims.Perm(len(all))[:atOnce] {
			all[at](w)
		}
	})
}

func anyOf[T any](w *World, store persistence.Reader, scan func(persistence.Reader, persistence.Range) iter.Seq[T]) (record T, found bool) {
	const recent = 4
	records := slices.Collect(scan(store, persistence.Range{Reverse: true, Limit: recent}))
	if len(records) == 0 {
		return record, false
	}
	return kernel.Pick(w.whims, records...), true
}

func (w *World) talkMistakes(store persistence.Reader) []mistake {
	const to = messages.Conversations
	say := func(what string, id messages.TurnID, in messages.ConversationID, text string) mistake {
		return wrong(to, what, &messages.SubmitTurn{Spec: messages.TurnSpec{ID: id, Conversation: in, Sender: messages.Owner, Origin: messages.FromOwner, Text: text}})
	}
	ask := func(what string, ask messages.Ask) mistake {
		ask.Text = "The brief"
		return wrong(to, what, &messages.SubmitAsk{Caller: messages.Caller{Name: "tidings", Role: messages.RoleApp}, Ask: ask})
	}
	report := func(what string, outcome messages.Outcome) mistake {
		return wrong(to, what, &messages.PostReport{Sender: "journal", Outcome: outcome})
	}
	all := []mistake{
		say("an empty message", "", messages.Master, " "),
		say("a message in a conversation with a bad id", "", "No Such!", "Hello"),
		say("a message in a report log", "", messages.Sender("journal").ReportLog(), "Hello"),
		ask("an ask under another app's name", messages.Ask{Source: "journal", Automated: true, Conversation: "tidings:brief"}),
		ask("an ask in another app's conversation", messages.Ask{Automated: true, Conversation: "journal:brief"}),
		ask("an app's word as the owner's", messages.Ask{}),
		report("a report with no name", messages.Outcome{Status: messages.Success}),
		report("a report with no such status", messages.Outcome{Name: "Sync", Status: "fine"}),
		report("a failure with no summary", messages.Outcome{Name: "Sync", Status: messages.Failed}),
		wrong(to, "cancelling no turn", &messages.CancelTurn{Conversation: messages.Master, ID: "turn-0"}),
		wrong(to, "acknowledging no item", &messages.Acknowledge{ID: "need-0"}),
		wrong(to, "acknowledging the items of no job", &messages.AcknowledgeAll{Job: "no-such-job"}),
		wrong(to, "approving no call", &messages.Approve{ID: "need-0"}),
		wrong(to, "revoking no approval", &messages.RevokeGrant{ID: "grant-0"}),
		wrong(to, "snoozing no item", &messages.Snooze{ID: "need-0", For: messages.DefaultCatchUp}),
		wrong(to, "answering no question", &messages.AnswerNeed{Need: "need-0", Text: "Yes."}),
		wrong(messages.Courier, "retrying no message", &messages.RetryDeliveries{ID: "msg-0"}),
		wrong(messages.Courier, "dropping no message", &messages.DropDeliveries{ID: "msg-0"}),
	}
	if turn, found := anyOf(w, store, persistence.Turns.Scan); found {
		all = append(all, say("a turn's id with other text", turn.ID, turn.Conversation, "Something else."),
			say("a turn's id in another conversation", turn.ID, "elsewhere", turn.Text))
	}
	if seen, found := anyOf(w, store, persistence.Seen.Scan); found && seen.Sender != messages.Owner {
		all = append(all, wrong(to, "a report's id with other content", &messages.PostReport{
			Sender: seen.Sender, Outcome: messages.Outcome{ID: seen.ID, Name: "Something else", Status: messages.Success},
		}))
	}
	if item, found := anyOf(w, store, persistence.Attention.Scan); found {
		all = append(all, wrong(to, "a snooze with no end", &messages.Snooze{ID: item.ID}),
			wrong(to, "a snooze into the past", &messages.Snooze{ID: item.ID, For: -messages.DefaultCatchUp}),
			wrong(to, "approving a report", &messages.Approve{ID: item.ID}),
			wrong(to, "acknowledging no entry", &messages.Acknowledge{ID: item.ID.Entry(9999)}),
			wrong(to, "an empty answer", &messages.AnswerNeed{Need: item.ID, Text: " "}))
	}
	return all
}

// badJobs are changes that each spoil a sound job.
var badJobs = []string{
	`{"schedule": "61 * * * *"}`, `{"schedule": "every blue moon"}`, `{"schedule": "at 2001-01-01T00:00"}`, `{"schedule": "every 0s"}`,
	`{"timezone": "Mars/Olympus"}`, `{"id": "Not An Id!"}`, `{"notify": "pigeon"}`, `{"notify_on": "sometimes"}`, `{"chief_report": "loudly"}`,
	`{"prompt": "One.", "command": "two"}`, `{"prompt": "", "command": "", "remind": "", "expect": false}`,
	`{"queue": "no-such-queue"}`, `{"model": "no-such-model"}`, `{"tools": ["shell"]}`, `{"retries": -1}`, `{"after": "no-such-job"}`,
	`{"hook": false, "hook_secret_env": "SECRET"}`, `{"secrets": ["not a name"]}`,
}

func (w *World) jobMistakes(store persistence.Reader) []mistake {
	const to = messages.Scheduler
	all := []mistake{
		wrong(to, "editing no job", &messages.EditJob{ID: "no-such-job", Patch: []byte(`{"paused": true}`)}),
		wrong(to, "removing no job", &messages.RemoveJob{ID: "no-such-job"}),
		wrong(to, "running no job", &messages.RunJob{ID: "no-such-job"}),
		wrong(to, "cancelling no run", &messages.CancelRun{ID: "run-0"}),
		wrong(to, "rotating the address of no job", &messages.RotateToken{ID: "no-such-job"}),
	}
	for _, patch := range badJobs {
		job := messages.Job{ID: "spoilt", Schedule: "every 1h", Command: "true"}
		if err := json.Unmarshal([]byte(patch), &job); err != nil {
			panic(err)
		}
		all = append(all, wrong(to, "a job with "+patch, &messages.CreateJob{Job: job}))
	}
	if record, found := anyOf(w, store, persistence.Jobs.Scan); found {
		for _, patch := range []string{kernel.Pick(w.whims, badJobs...), `{"id": "another"}`, `{"colour": "red"}`, `{"after": "` + string(record.Job.ID) + `"}`} {
			all = append(all, wrong(to, "an edit of "+patch, &messages.EditJob{ID: record.Job.ID, Patch: []byte(patch)}))
		}
	}
	return all
}
