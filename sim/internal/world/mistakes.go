package world

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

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

func (w *World) itemMistakes(store persistence.Reader) []mistake {
	const to = messages.Ledger
	add := func(what string, item messages.NewItem) mistake {
		return wrong(to, what, &messages.AddItem{By: messages.Owner, Item: item})
	}
	decide := func(what string, decisions ...messages.Decision) mistake {
		return wrong(to, what, &messages.Decide{Decisions: decisions})
	}
	const why = "The owner says so."
	all := []mistake{
		add("an item with no title", messages.NewItem{Title: " "}),
		add("an item of no such kind", messages.NewItem{Title: "Work", Kind: "chore"}),
		add("an item that needs no such item", messages.NewItem{Title: "Work", Needs: []messages.ItemID{"item-0"}}),
		add("an item of no such project", messages.NewItem{Title: "Work", Project: "no-such-project"}),
		add("an item with too long an id", messages.NewItem{Title: "Work", ID: strings.Repeat("x", messages.MaxIDBytes+1)}),
		wrong(to, "editing no item", &messages.EditItem{ID: "item-0", Patch: messages.ItemPatch{Body: new("More.")}}),
		wrong(to, "a reply on no item", &messages.ReplyToItem{By: messages.Owner, Item: "item-0", Text: "Hello."}),
		wrong(to, "reopening no item", &messages.ReopenItem{Item: "item-0"}),
		wrong(to, "a role under the owner's name", &messages.BindRole{Terms: messages.RoleTerms{Identity: new(messages.Owner)}}),
		wrong(to, "a role with no authority", &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{}}}),
		wrong(to, "a role with no such action", &messages.BindRole{Terms: messages.RoleTerms{Authority: []messages.Action{"shred"}}}),
		wrong(to, "a wake that nobody recorded", &messages.SubmitWake{Request: messages.WakeRequest{Run: "review-0", Context: messages.OwnerContext}}),
		decide("no decisions"),
		decide("a decision on no obligation", messages.Decision{Action: messages.ActionDefer, Reason: why, Obligation: "ob-0"}),
		decide("a decision on nothing", messages.Decision{Action: messages.ActionAbandon, Reason: why}),
		decide("resending no envelope", messages.Decision{Action: messages.ActionResend, Reason: why, Envelope: "envelope-0"}),
		decide("retiring no session", messages.Decision{Action: messages.ActionRetire, Reason: why, Enrollment: "enrollment-0"}),
	}
	item, found := anyOf(w, store, persistence.Items.Scan)
	if !found {
		return all
	}
	on := func(d messages.Decision) messages.Decision {
		d.Item, d.Reason, d.Binding, d.Generation = item.ID, why, item.BindingID, d.Generation+item.Generation
		return d
	}
	return append(all,
		wrong(to, "an edit of an old revision", &messages.EditItem{ID: item.ID, Patch: messages.ItemPatch{Body: new("Stale."), Revision: new(item.Revision - 1)}}),
		wrong(to, "an item that needs itself", &messages.EditItem{ID: item.ID, Patch: messages.ItemPatch{Needs: &[]messages.ItemID{item.ID}}}),
		wrong(to, "an empty reply", &messages.ReplyToItem{By: messages.Owner, Item: item.ID, Text: " "}),
		wrong(to, "returning work with no reason", &messages.ReturnItem{Item: item.ID}),
		wrong(to, "a move to nobody", &messages.MoveItem{Item: item.ID, To: "nobody"}),
		decide("no such action", on(messages.Decision{Action: "shred"})),
		decide("a close with no evidence", on(messages.Decision{Action: messages.ActionClose})),
		decide("a close as open", on(messages.Decision{Action: messages.ActionClose, Disposition: messages.ItemOpen, Override: true})),
		decide("too short a wait", on(messages.Decision{Action: messages.ActionDefer, Seconds: new(1)})),
		decide("an assignment to nobody", on(messages.Decision{Action: messages.ActionAssign, Enrollment: "enrollment-0"})),
	)
}

func (w *World) workerMistakes(store persistence.Reader) []mistake {
	const to, stranger = messages.Ledger, "stranger"
	all := []mistake{
		wrong(to, "a session with no name", &messages.Enroll{Worker: stranger}),
		wrong(to, "a claim with no session", &messages.ClaimItem{Worker: stranger, Enrollment: "enrollment-0"}),
		wrong(to, "taking no item", &messages.TakeItem{Worker: stranger, Item: "item-0"}),
		wrong(to, "accepting no hold", &messages.AcceptBinding{Worker: stranger, Binding: "binding-0"}),
	}
	hold, found := anyOf(w, store, persistence.Bindings.Scan)
	if !found {
		return all
	}
	report := func(what string, worker messages.Sender, item messages.ItemID, report messages.NewWorkReport) mistake {
		report.Binding, report.Generation = hold.ID, report.Generation+hold.Generation
		return wrong(to, what, &messages.ReportWork{Worker: worker, Item: item, Report: report})
	}
	return append(all,
		wrong(to, "a claim under another's session", &messages.ClaimItem{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "reading another's inbox", &messages.FetchInbox{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "ending another's session", &messages.Leave{Worker: stranger, Enrollment: hold.Enrollment}),
		wrong(to, "accepting no such revision", &messages.AcceptBinding{Worker: hold.Worker, Binding: hold.ID, Generation: hold.Generation, Revision: 9999}),
		report("a report on another's hold", stranger, hold.Item, messages.NewWorkReport{Kind: messages.WorkProgress}),
		report("a report on another item", hold.Worker, "item-0", messages.NewWorkReport{Kind: messages.WorkProgress}),
		report("a report of another generation", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkProgress, Generation: 1}),
		report("a report of no such kind", hold.Worker, hold.Item, messages.NewWorkReport{Kind: "gossip", Text: "Hello."}),
		report("a final report with no text", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkFinal}),
		report("a commit that is an option", hold.Worker, hold.Item, messages.NewWorkReport{Kind: messages.WorkFinal, Text: "Done.", Commit: "--force"}),
	)
}
