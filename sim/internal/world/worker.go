package world

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	defaultPoll = time.Minute
	defaultWork = 5 * time.Minute
)

// worker takes one step at each poll, and tries a step that got no answer again at the next.
type worker struct {
	*World
	script.Worker
	enrollment messages.EnrollmentID
	holds      []*hold
	// taken is the item of its legacy take.
	taken messages.ItemID
	gone  bool
}

// hold is a binding as its worker last heard of it.
type hold struct {
	messages.Binding
	doneAt time.Duration
	// base is how many commits its project's branch had when the work began.
	base int
}

func (w *World) hire(spec script.Worker) {
	spec.Style = cmp.Or(spec.Style, script.Diligent)
	spec.Polls = cmp.Or(spec.Polls, messages.Duration(defaultPoll))
	spec.Takes = cmp.Or(spec.Takes, messages.Duration(defaultWork))
	w.kernel.Outside(spec.Joins.Std(), (&worker{World: w, Worker: spec}).poll)
}

// call asks the ledger once. A refusal other than Unavailable goes to refused, if there is one.
func call[T any](k *worker, request messages.Request[T], accepted func(T), refused func()) {
	machine.Request(k.node, messages.Ledger, request, func(value T, err error) {
		switch {
		case err == nil:
			k.check.Accepted(request, value)
			accepted(value)
		case refused != nil && messages.RefusalOf(err) != messages.Unavailable:
			refused()
		}
	})
}

func (k *worker) poll() {
	if k.gone {
		return
	}
	k.kernel.Outside(k.node.NextTry(k.Polls.Std())+k.delay(0), k.poll)
	if k.enrollment == "" || k.Style == script.Deaf {
		call(k, &messages.Enroll{Worker: k.Name, Session: "main"}, func(e messages.Enrollment) { k.enrollment = e.ID }, nil)
		return
	}
	if k.Style == script.Restarts && k.whims.IntN(3) == 0 {
		call(k, &messages.Leave{Worker: k.Name, Enrollment: k.enrollment, WhenIdle: true}, func(messages.Enrollment) {}, nil)
		k.enrollment = ""
		return
	}
	if k.Style == script.Listens {
		k.listen()
	}
	if len(k.holds) > 0 {
		k.work(k.holds[0])
	} else {
		k.seek()
	}
	if k.Style != script.Stale || len(k.holds) == 0 {
		call(k, &messages.FetchInbox{Worker: k.Name, Enrollment: k.enrollment}, k.accept, func() { k.enrollment = "" })
	}
}

func (k *worker) listen() {
	wait := &messages.AwaitInbox{Worker: k.Name, Enrollment: k.enrollment, Wait: k.Polls.Std(), OrReady: len(k.holds) == 0}
	answered := k.check.Listening(wait)
	call(k, wait, func(struct{}) { answered() }, answered)
}

func (k *worker) accept(inbox []messages.Envelope) {
	for _, envelope := range inbox {
		call(k, &messages.AcceptBinding{
			Worker: k.Name, Binding: envelope.Binding, Generation: envelope.Generation, Revision: envelope.Revision,
		}, k.begin, nil)
	}
}

func (k *worker) begin(binding messages.Binding) {
	k.drop(binding.ID)
	k.holds = append(k.holds, &hold{binding, k.kernel.Elapsed() + k.Takes.Std(), k.baseOf(binding)})
	k.gone = k.Style == script.Vanishes
}

func (k *worker) drop(binding messages.BindingID) {
	var kept []*hold
	for _, held := range k.holds {
		if held.ID != binding {
			kept = append(kept, held)
		}
	}
	k.holds = kept
}

func (k *worker) seek() {
	switch k.Style { //nolint:exhaustive // The other styles all claim.
	case script.Waits:
	case script.Legacy:
		k.look(k.takeOrResume)
	default:
		call(k, &messages.ClaimItem{Worker: k.Name, Enrollment: k.enrollment}, k.begin, nil)
	}
}

func (k *worker) takeOrResume(store persistence.Reader) {
	if item := persistence.Items.GetOrZero(store, k.taken); item.Take != nil {
		return
	} else if binding, bound := persistence.Bindings.Get(store, item.BindingID); bound && binding.Worker == k.Name {
		k.taken = ""
		k.begin(binding)
		return
	}
	if ready, found := persistence.First(persistence.ReadyItems.Scan(store, persistence.Range{})); found {
		call(k, &messages.TakeItem{Worker: k.Name, Item: ready.ID, Session: "main"}, func(item messages.Item) { k.taken = item.ID }, nil)
	}
}

func (k *worker) work(held *hold) {
	report := messages.NewWorkReport{
		Binding: held.ID, Generation: held.Generation, Kind: messages.WorkProgress, Text: "Still at it.",
	}
	switch finished := k.kernel.Elapsed() >= held.doneAt; {
	case finished && k.Style == script.Blocks:
		held.doneAt = k.kernel.Elapsed() + k.Takes.Std()
		report.Kind, report.Text = messages.WorkBlocked, "I need the owner's password to go on."
	case finished:
		report.Kind, report.Text = messages.WorkFinal, "Finished in commit "+k.next()+", and the tests pass."
		report.Commit = k.commit(held)
	case k.Style == script.Stale, k.Style == script.Blocks:
		return
	}
	call(k, &messages.ReportWork{Worker: k.Name, Item: held.Item, Report: report}, func(stored messages.WorkReport) {
		k.check.WorkAcknowledged(held.Item, report, stored)
		if report.Kind == messages.WorkFinal {
			k.drop(held.ID)
		}
	}, func() {
		k.struck(script.StaleWorker)
		k.drop(held.ID)
	})
}
