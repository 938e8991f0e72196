package verify

import (
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	m "github.com/pippa-runtime/pippa/messages"
	p "github.com/pippa-runtime/pippa/persistence"
)

var slot = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

const jobConversation m.ConversationID = "cron:job:a"

// sound holds a finished and a running turn, a run that was told, one on its way, and a waiting message.
func sound(b *p.Batch) {
	p.Conversations.Put(b, m.Conversation{ID: m.Master, Rows: 4})
	p.Conversations.Put(b, m.Conversation{ID: jobConversation, Rows: 1})
	for _, row := range []m.Row{
		{Conversation: m.Master, Seq: 1, Kind: m.RowUser, Turn: "t1", Origin: m.FromOwner},
		{Conversation: m.Master, Seq: 2, Kind: m.RowAssistant, Turn: "t1"},
		{Conversation: m.Master, Seq: 3, Kind: m.RowReport, Attention: "att-1", Run: "run-1"},
		{Conversation: m.Master, Seq: 4, Kind: m.RowUser, Turn: "t2", Origin: m.FromOwner},
		{Conversation: jobConversation, Seq: 1, Kind: m.RowReport, Run: "run-1"},
	} {
		p.Rows.Put(b, row)
	}
	p.Turns.Put(b, m.Turn{TurnSpec: m.TurnSpec{ID: "t1", Conversation: m.Master}, State: m.TurnDone, FirstSeq: 1, LastSeq: 2})
	p.Turns.Put(b, m.Turn{TurnSpec: m.TurnSpec{ID: "t2", Conversation: m.Master}, State: m.TurnRunning, FirstSeq: 4})
	p.Approvals.Put(b, m.Approval{ID: "approval-1", Conversation: m.Master, Turn: "t2"})
	p.Attention.Put(b, m.Attention{ID: "att-1", State: m.AttentionOpen, Source: "job:a", Seq: 3})
	p.Runs.Put(b, m.Run{
		ID: "run-1", Job: "a", ScheduledAt: slot, State: m.RunDone, Gate: m.GateOpen,
		Aftermath: m.Aftermath{FirstSeq: 1, LastSeq: 1, Telling: m.Told, Attention: "att-1"},
	})
	p.Runs.Put(b, m.Run{ID: "run-2", Job: "a", ScheduledAt: slot.Add(time.Hour), State: m.RunReporting})
	p.Runs.Put(b, m.Run{ID: "run-3", Job: "a", ScheduledAt: slot.Add(2 * time.Hour), State: m.RunRunning})
	b.Hand(m.RunResult{Job: "a", Run: "run-2"}.Handover())
	p.Outbox.Put(b, m.Delivery{ID: "msg-1", State: m.DeliveryWaiting})
	p.DeliveryBodies.Put(b, m.DeliveryBody{ID: "msg-1"})
}

// soundCoop holds an item at work, one that waits for it, and a live review.
func soundCoop(b *p.Batch) {
	p.Items.Put(b, m.Item{ID: "item-1", State: m.ItemHeld, BindingID: "binding-1", Generation: 1, Revision: 2})
	p.Items.Put(b, m.Item{ID: "item-2", State: m.ItemOpen, Needs: []m.ItemID{"item-1"}, Hindrance: m.AwaitsNeeds})
	p.Dependencies.Put(b, m.Dependency{Needed: "item-1", By: "item-2"})
	p.Enrollments.Put(b, m.Enrollment{ID: "enrollment-1", Holds: 1})
	p.Bindings.Put(b, m.Binding{ID: "binding-1", Item: "item-1", Enrollment: "enrollment-1", Generation: 1, Revision: 1, Envelope: "envelope-1"})
	p.Envelopes.Put(b, m.Envelope{ID: "envelope-1", State: m.EnvelopeQueued, Binding: "binding-1"})
	p.WorkReports.Put(b, m.WorkReport{ID: "report-1", Item: "item-1", Binding: "binding-1", Generation: 1})
	p.Obligations.Put(b, m.Obligation{ID: "ob-1", Item: "item-1", DueAt: slot})
	p.Reviews.Put(b, m.Review{ID: "review-1", State: m.ReviewPrepared})
	p.CoopPace.Put(b, m.Pace{Live: "review-1"})
}

func edit[V any](table *p.Table[V], change func(*V), key ...any) func(*p.Batch) {
	return func(b *p.Batch) {
		record, _ := table.Get(b, key...)
		change(&record)
		table.Put(b, record)
	}
}

func remove[V any](table *p.Table[V], key ...any) func(*p.Batch) {
	return func(b *p.Batch) { table.Delete(b, key...) }
}

func TestEachBrokenInvariantIsFound(t *testing.T) {
	store, err := p.Open("store", p.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	b := store.Batch()
	sound(b)
	soundCoop(b)
	if problems := Store(b); len(problems) > 0 || b.Commit() != nil {
		t.Fatalf("a sound store has problems: %q", problems)
	}
	for want, breakIt := range map[string]func(*p.Batch){
		"should have 4 rows":           remove(p.Rows, m.Master, 4),
		"gap before row 3":             remove(p.Rows, m.Master, 2),
		"rows and no record":           remove(p.Conversations, jobConversation),
		"no summary at row 2":          edit(p.Conversations, func(c *m.Conversation) { c.Summary = 2 }, m.Master),
		"turn t1, which is not there":  remove(p.Turns, "t1"),
		"t1 started again at row 4":    edit(p.Rows, func(r *m.Row) { r.Turn = "t1" }, m.Master, 4),
		"the owner did not speak":      edit(p.Rows, func(r *m.Row) { r.Origin = m.FromAsk }, m.Master, 1),
		"no attention item of its own": remove(p.Attention, "att-1"),
		"does not record that line":    edit(p.Rows, func(r *m.Row) { r.Run = "run-2" }, m.Master, 3),
		"both run in master":           edit(p.Turns, func(t *m.Turn) { t.State = m.TurnRunning }, "t1"),
		"t2 started and has no user":   edit(p.Turns, func(t *m.Turn) { t.FirstSeq = 0 }, "t2"),
		"done and has no answer":       edit(p.Turns, func(t *m.Turn) { t.State = m.TurnDone }, "t2"),
		"its turn t2 is not running":   edit(p.Turns, func(t *m.Turn) { t.State = m.TurnFailed }, "t2"),
		"att-1 has no line":            edit(p.Attention, func(a *m.Attention) { a.Seq = 2 }, "att-1"),
		"should have folded":           edit(p.Attention, func(a *m.Attention) { a.ID = "att-2" }, "att-1"),
		"run-2 is lost":                remove(p.Handovers, m.Conversations, jobConversation, 1),
		"run-1 would be told twice":    func(b *p.Batch) { b.Hand(m.Report{Run: "run-1"}.Handover()) },
		"run-2 would be told twice":    func(b *p.Batch) { b.Hand(m.Recovery{Run: "run-2"}.Handover()) },
		"never reached Master Chief":   edit(p.Runs, func(r *m.Run) { r.Telling = "" }, "run-1"),
		"att-9, which is not there":    edit(p.Runs, func(r *m.Run) { r.Attention = "att-9" }, "run-1"),
		"output of run-1 is not":       edit(p.Runs, func(r *m.Run) { r.LastSeq = 2 }, "run-1"),
		"of job a overlap":             edit(p.Runs, func(r *m.Run) { r.State = m.RunRunning }, "run-1"),
		"fired twice":                  edit(p.Runs, func(r *m.Run) { r.ScheduledAt = slot }, "run-3"),
		"lost its text":                remove(p.DeliveryBodies, "msg-1"),
		"nothing left to send":         edit(p.Outbox, func(d *m.Delivery) { d.State = m.DeliverySent }, "msg-1"),
		"msg-9, which is not there":    func(b *p.Batch) { p.DeliveryRefs.Put(b, m.DeliveryRef{Delivery: "msg-9"}) },
		"match no record":              func(b *p.Batch) { p.Runs.Insert(b, m.Run{ID: "run-3", Job: "b"}) },

		"would be forgotten":        remove(p.Obligations, "ob-1"),
		"too many obligations":      edit(p.Obligations, func(o *m.Obligation) { o.ID = "ob-2" }, "ob-1"),
		"ob-1 has no due time":      edit(p.Obligations, func(o *m.Obligation) { o.DueAt = time.Time{} }, "ob-1"),
		"does not fit who holds it": edit(p.Items, func(i *m.Item) { i.Take = &m.Take{} }, "item-1"),
		"not its current binding":   edit(p.Items, func(i *m.Item) { i.Generation = 2 }, "item-1"),
		"would not hear of its end": remove(p.Dependencies, "item-1", "item-2"),
		"ready before item-1":       edit(p.Items, func(i *m.Item) { i.Hindrance = "" }, "item-2"),
		"no longer holds item-1":    edit(p.Bindings, func(b *m.Binding) { b.ID = "binding-2" }, "binding-1"),
		"which is not enrolled":     edit(p.Enrollments, func(e *m.Enrollment) { e.Retired = true }, "enrollment-1"),
		"counts 0 holds, and has 1": edit(p.Enrollments, func(e *m.Enrollment) { e.Holds = 0 }, "enrollment-1"),
		"binding-1 has moved on":    edit(p.Bindings, func(b *m.Binding) { b.Envelope = "envelope-2" }, "binding-1"),
		"reply-1 is about item-9":   func(b *p.Batch) { p.ItemReplies.Put(b, m.ItemReply{ID: "reply-1", Item: "item-9"}) },
		"event-1 is about item-9":   func(b *p.Batch) { p.CoopEvents.Put(b, m.CoopEvent{ID: "event-1", Item: "item-9"}) },
		"not from the worker":       edit(p.WorkReports, func(r *m.WorkReport) { r.Worker = "other" }, "item-1", "report-1"),
		"which is not live":         edit(p.Reviews, func(r *m.Review) { r.State = m.ReviewFailed }, "review-1"),
		"held under binding-1":      remove(p.Bindings, "binding-1"),
		"ob-1 is about item-1":      remove(p.Items, "item-1"),
		"wakes wait for review-1":   remove(p.Reviews, "review-1"),
		"nothing follows it":        remove(p.CoopPace),
	} {
		broken := store.Batch()
		breakIt(broken)
		if got := strings.Join(Store(broken), "\n"); !strings.Contains(got, want) {
			t.Errorf("%q was not found; got:\n%s", want, got)
		}
	}
}
