// Package conversations holds one actor for each conversation in use, and the
// parent that starts them on demand and stops them when they are idle.
package conversations

import (
	"maps"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/admission"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const idleAfter = 2 * time.Minute

// router passes each request to the conversation that it is for.
type router struct {
	*kit.Self
	children map[messages.ConversationID]*child
	asks     *askLimit
	// arriving holds the ids of turns that are on their way to the store, so
	// that one id sent to two conversations at once still makes one turn.
	arriving     map[messages.TurnID]*arrival
	idleTimerSet bool
	cancelSweep  messages.Cancel
}

type child struct {
	*kit.Child
	// used means that it was sent something since the last idle check.
	used bool
}

type arrival struct {
	conversation messages.ConversationID
	requests     int
}

// submission is a turn that has passed admission.
type submission struct {
	*messages.Reply[messages.Turn]
	spec messages.TurnSpec
	wait bool
}

// submissionHandled tells the router that a submission with an id is stored or refused.
type submissionHandled struct{ id messages.TurnID }

// idleCheck asks a conversation to answer with [idle] if it has no turn to run.
type (
	idleCheck struct{}
	idle      struct{ id messages.ConversationID }
)

// New builds the parent of all conversations.
func New(self *kit.Self) kit.Actor {
	return &router{
		Self: self, children: map[messages.ConversationID]*child{}, asks: newAskLimit(self.Settings), arriving: map[messages.TurnID]*arrival{},
	}
}

func (r *router) Start() {
	for turn := range persistence.LiveTurns.Scan(r.Store, persistence.Range{}) {
		r.child(turn.Conversation)
	}
	for handover := range persistence.Handovers.Scan(r.Store, persistence.Under(messages.Conversations)) {
		r.child(handover.Conversation)
	}
	if needsWatching(r.Store) {
		r.child(messages.Master)
	}
	r.sweep()
}

func (r *router) Receive(message any) {
	switch request := message.(type) {
	case messages.Handover:
		r.child(request.Conversation).Send(request)
	case *messages.SubmitTurn:
		r.submit(submission{Reply: &request.Reply, spec: request.Spec, wait: request.Wait})
	case *messages.SubmitAsk:
		if spec, err := r.Rules.Admit(request.Caller, request.Ask); err != nil {
			request.Refuse(err)
		} else {
			r.submit(submission{Reply: &request.Reply, spec: spec, wait: request.Wait})
		}
	case *messages.AwaitTurn:
		r.child(request.Conversation).Send(request)
	case *messages.CancelTurn:
		r.child(request.Conversation).Send(request)
	case *messages.LeaveNote:
		r.child(request.Job.Conversation()).Send(request)
	case *messages.AcknowledgeAll, *messages.Snooze, *messages.Reopen, *messages.TellMasterChief, *messages.PostReport:
		r.child(messages.Master).Send(request)
	case *messages.AnswerNeed:
		r.child(messages.Master).Send(request)
	case *messages.AwaitHandovers:
		r.child(request.Inbox.Conversation).Send(request)
	case *messages.Acknowledge:
		r.child(r.conversationOf(request.ID)).Send(request)
	case *messages.Approve:
		r.child(r.conversationOf(request.ID)).Send(request)
	case *messages.RevokeGrant:
		r.revoke(request)
	case messages.SettingsChanged:
		if needsWatching(r.Store) {
			r.child(messages.Master).Send(request)
		}
		r.asks.applySettings()
		r.sweep()
	// From a conversation.
	case submissionHandled:
		r.arriving[request.id].requests--
		if r.arriving[request.id].requests == 0 {
			delete(r.arriving, request.id)
		}
	case idle:
		r.stopIfUnused(request.id)
	}
}

func (r *router) submit(request submission) {
	if err := admission.CheckTurn(request.spec); err != nil {
		request.Refuse(err)
		return
	}
	id := request.spec.ID
	if id == "" {
		r.child(request.spec.Conversation).Send(request)
		return
	}
	first := r.arriving[id]
	if first == nil {
		first = &arrival{conversation: request.spec.Conversation}
		r.arriving[id] = first
	}
	if first.conversation != request.spec.Conversation {
		request.Refuse(reusedID(id))
		return
	}
	first.requests++
	r.child(first.conversation).Send(request)
}

// conversationOf is the conversation whose actor writes an entry of "Needs you".
func (r *router) conversationOf(id messages.AttentionID) messages.ConversationID {
	if approval, waiting := persistence.Approvals.Get(r.Store, id); waiting {
		return approval.Conversation
	}
	return messages.Master
}

func (r *router) revoke(request *messages.RevokeGrant) {
	grant, found := persistence.Grants.Get(r.Store, request.ID)
	if !found {
		request.Refuse(messages.NotFound.Errorf("there is no lasting approval %q; `pippa approve --list` shows them", request.ID))
		return
	}
	b := r.Batch()
	persistence.Grants.Delete(b, request.ID)
	r.Commit(b)
	request.Answer(grant)
}

// child returns a conversation's actor, which is started if need be.
func (r *router) child(id messages.ConversationID) *child {
	running := r.children[id]
	if running == nil {
		build := func(self *kit.Self) kit.Actor { return newConversation(self, id, r.asks, r.Reborn()) }
		running = &child{Child: r.Spawn("conversation", build, nil)}
		r.children[id] = running
	}
	running.used = true
	r.checkIdleLater()
	return running
}

// checkIdleLater asks each conversation that is sent nothing for a whole period whether it is idle.
func (r *router) checkIdleLater() {
	if r.idleTimerSet || len(r.children) == 0 {
		return
	}
	r.idleTimerSet = true
	r.After(idleAfter, func() {
		r.idleTimerSet = false
		for _, id := range slices.Sorted(maps.Keys(r.children)) {
			running := r.children[id]
			if !running.used {
				running.Send(idleCheck{})
			}
			running.used = false
		}
		r.checkIdleLater()
	})
}

// stopIfUnused stops an idle conversation, unless it was sent something after
// the check. That request would be left in a stopped actor's mailbox.
func (r *router) stopIfUnused(id messages.ConversationID) {
	if running := r.children[id]; !running.used {
		running.Stop()
		delete(r.children, id)
	}
}
