package world

import (
	"cmp"
	"reflect"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// request sends the one that the step names.
func (w *World) request(r *script.Request) {
	r = w.throughEdges(*r)
	w.announce(r.ForConversations)
	sendAsWritten(w, messages.Conversations, r.SubmitTurn)
	sendAsWritten(w, messages.Conversations, r.SubmitAsk)
	sendAsWritten(w, messages.Conversations, r.AwaitTurn)
	sendAsWritten(w, messages.Conversations, r.CancelTurn)
	sendAsWritten(w, messages.Conversations, r.PostReport)
	sendAsWritten(w, messages.Conversations, r.LeaveNote)
	sendAsWritten(w, messages.Conversations, r.AnswerNeed)
	sendAsWritten(w, messages.Conversations, r.Acknowledge)
	sendAsWritten(w, messages.Conversations, r.AcknowledgeAll)
	sendAsWritten(w, messages.Conversations, r.Snooze)
	sendAsWritten(w, messages.Conversations, r.Reopen)
	sendAsWritten(w, messages.Conversations, r.Approve)
	sendAsWritten(w, messages.Conversations, r.RevokeGrant)
	sendAsWritten(w, messages.Conversations, r.TellMasterChief)
	sendAsWritten(w, messages.Courier, r.RetryDeliveries)
	sendAsWritten(w, messages.Courier, r.DropDeliveries)
	sendAsWritten(w, messages.Courier, r.AnswerUpdate)
	sendAsWritten(w, messages.Scheduler, r.CreateJob)
	sendAsWritten(w, messages.Scheduler, r.EditJob)
	sendAsWritten(w, messages.Scheduler, r.RemoveJob)
	sendAsWritten(w, messages.Scheduler, r.RunJob)
	sendAsWritten(w, messages.Scheduler, r.CancelRun)
	sendAsWritten(w, messages.Scheduler, r.DeliverHook)
	sendAsWritten(w, messages.Scheduler, r.SendPing)
	sendAsWritten(w, messages.Ledger, r.AddItem)
	sendAsWritten(w, messages.Ledger, r.EditItem)
	sendAsWritten(w, messages.Ledger, r.ReplyToItem)
	sendAsWritten(w, messages.Ledger, r.ReturnItem)
	sendAsWritten(w, messages.Ledger, r.ReopenItem)
	sendAsWritten(w, messages.Ledger, r.MoveItem)
	sendAsWritten(w, messages.Ledger, r.ReviewNow)
	sendAsWritten(w, messages.Ledger, r.Decide)
	sendAsWritten(w, messages.Ledger, r.AcceptChange)
	sendAsWritten(w, messages.Ledger, r.BindRole)
	sendAsWritten(w, messages.Ledger, r.UnbindRole)
	sendAsWritten(w, messages.Ledger, r.Enroll)
	sendAsWritten(w, messages.Ledger, r.Leave)
	sendAsWritten(w, messages.Ledger, r.ClaimItem)
	sendAsWritten(w, messages.Ledger, r.TakeItem)
	sendAsWritten(w, messages.Ledger, r.FetchInbox)
	sendAsWritten(w, messages.Ledger, r.AwaitInbox)
	sendAsWritten(w, messages.Ledger, r.AcceptBinding)
	sendAsWritten(w, messages.Ledger, r.ReportWork)
	sendAsWritten(w, messages.Ledger, r.SubmitWake)
	sendAsWritten(w, messages.Ledger, r.WakeStatus)
}

// sendAsWritten does nothing with a nil request. Each try is a copy, since a request is answered only once.
func sendAsWritten[T any](w *World, to messages.Address, written messages.Request[T]) {
	original := reflect.ValueOf(written)
	if original.IsNil() {
		return
	}
	insist(w, to, func() messages.Request[T] {
		fresh := reflect.New(original.Type().Elem())
		fresh.Elem().Set(original.Elem())
		return fresh.Interface().(messages.Request[T])
	}, nil)
}

// announce tells the checker what someone outside means to do, as the other steps do.
func (w *World) announce(r script.ForConversations) {
	switch {
	case r.SubmitTurn != nil:
		w.check.Spoke(r.SubmitTurn.Spec.ID, r.SubmitTurn.Spec.Origin == messages.FromOwner)
	case r.SubmitAsk != nil:
		caller, ask := r.SubmitAsk.Caller, r.SubmitAsk.Ask
		w.check.Spoke(caller.Name.Scope(ask.ID), caller.SpeaksForOwner && !ask.Automated)
	case r.PostReport != nil:
		outcome := r.PostReport.Outcome
		w.check.ReportSent(r.PostReport.Sender.Source(cmp.Or(outcome.Group, outcome.Name)), outcome.Status)
	case r.Approve != nil:
		w.check.Approved(r.Approve.ID, r.Approve.Always)
	case r.Reopen != nil:
		w.check.Reopening(r.Reopen.ID)
	}
}
