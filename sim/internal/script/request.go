package script

import (
	"reflect"

	"github.com/pippa-runtime/pippa/messages"
)

// Request is one request, as an edge sends it to an actor. Exactly one field is set.
type Request struct {
	ForConversations
	ForCourier
	ForScheduler
	ForLedger
	ForEdges
}

// ForConversations are the requests that go to [messages.Conversations].
type ForConversations struct {
	SubmitTurn      *messages.SubmitTurn
	SubmitAsk       *messages.SubmitAsk
	AwaitTurn       *messages.AwaitTurn
	CancelTurn      *messages.CancelTurn
	PostReport      *messages.PostReport
	LeaveNote       *messages.LeaveNote
	AnswerNeed      *messages.AnswerNeed
	Acknowledge     *messages.Acknowledge
	AcknowledgeAll  *messages.AcknowledgeAll
	Snooze          *messages.Snooze
	Reopen          *messages.Reopen
	Approve         *messages.Approve
	RevokeGrant     *messages.RevokeGrant
	TellMasterChief *messages.TellMasterChief
}

// ForCourier are the requests that go to [messages.Courier].
type ForCourier struct {
	RetryDeliveries *messages.RetryDeliveries
	DropDeliveries  *messages.DropDeliveries
	AnswerUpdate    *messages.AnswerUpdate
}

// ForScheduler are the requests that go to [messages.Scheduler].
type ForScheduler struct {
	CreateJob   *messages.CreateJob
	EditJob     *messages.EditJob
	RemoveJob   *messages.RemoveJob
	RunJob      *messages.RunJob
	CancelRun   *messages.CancelRun
	DeliverHook *messages.DeliverHook
	SendPing    *messages.SendPing
}

// ForLedger are the requests that go to [messages.Ledger].
type ForLedger struct {
	AddItem       *messages.AddItem
	EditItem      *messages.EditItem
	ReplyToItem   *messages.ReplyToItem
	ReturnItem    *messages.ReturnItem
	ReopenItem    *messages.ReopenItem
	MoveItem      *messages.MoveItem
	ReviewNow     *messages.ReviewNow
	Decide        *messages.Decide
	AcceptChange  *messages.AcceptChange
	BindRole      *messages.BindRole
	UnbindRole    *messages.UnbindRole
	Enroll        *messages.Enroll
	Leave         *messages.Leave
	ClaimItem     *messages.ClaimItem
	TakeItem      *messages.TakeItem
	FetchInbox    *messages.FetchInbox
	AwaitInbox    *messages.AwaitInbox
	AcceptBinding *messages.AcceptBinding
	ReportWork    *messages.ReportWork
	SubmitWake    *messages.SubmitWake
	WakeStatus    *messages.WakeStatus
}

// named counts the fields that are set.
func (r *Request) named() int {
	count := 0
	for _, group := range reflect.ValueOf(*r).Fields() {
		for _, request := range group.Fields() {
			if !request.IsNil() {
				count++
			}
		}
	}
	return count
}
