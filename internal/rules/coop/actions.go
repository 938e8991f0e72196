package coop

import (
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

// Target is the kind of record that an action applies to.
type Target string

// The targets. For an obligation, the owner may name its item instead.
const (
	OnObligation Target = "obligation"
	OnItem       Target = "item"
	OnEnrollment Target = "enrollment"
	OnEnvelope   Target = "envelope"
)

// Field is something that a decision gives besides its target and its reason.
type Field string

// The fields. Evidence includes the disposition, and the worker is an enrollment's id.
const (
	FieldSeconds  Field = "seconds"
	FieldMessage  Field = "message"
	FieldEvidence Field = "evidence"
	FieldWorker   Field = "worker"
)

// Action is all that the ledger, the Coop chief's instruction, the CLI and the item's page know of one action.
type Action struct {
	Name   messages.Action
	Target Target
	Fields []Field
	// Fenced means that the decision must name the item's binding and generation,
	// and conflicts if the item changed after the review was built.
	Fenced bool
	// Label describes it to the owner.
	Label string
	// offered reports whether the page of an item that has not ended offers it. Nil means never.
	offered func(messages.ItemDetail) bool
	// onlyWaits means that the work stays as it is, so the role needs no identity.
	onlyWaits bool
	effect    func(*decisionBatch, messages.Decision, subject) error
	// guide and example go in the instruction. An example uses ids that no
	// record has, so a model that copies one is refused.
	guide, example string
}

const heldFields = `"binding_id" and "generation", copied from item.binding (leave both out if it is null)`

// Actions has a row for each of [messages.AllActions], in the order that the owner is offered them.
var Actions = []Action{{
	Name: messages.ActionAssign, Target: OnItem, Fields: []Field{FieldWorker}, effect: (*decisionBatch).assign,
	Label: "Assign it to a worker", offered: func(i messages.ItemDetail) bool { return i.State == messages.ItemOpen },
	guide:   `send open work to a worker. "obligation_id": null, "item_id", "enrollment_id".`,
	example: `{"obligation_id":null,"action":"assign","reason":"It is idle.","item_id":"item-0","enrollment_id":"enrollment-0"}`,
}, {
	Name: messages.ActionClose, Target: OnObligation, Fields: []Field{FieldEvidence}, Fenced: true, effect: (*decisionBatch).closeItem,
	Label: "Close it", offered: func(i messages.ItemDetail) bool { return i.Binding == nil || i.Binding.Revision != 0 },
	guide: `the work is finished. ` + heldFields + `. Optional "disposition": "done", or "closed" if it is no longer needed. ` +
		`"evidence" has "source_id" (the id of a reply, or of a report of this binding and revision), ` +
		`"quote" (a short phrase copied exactly from its text) and "checked" (a list; "kind" is commit, test or served). ` +
		`For an item of kind todo, evidence also has "answers": [{"reply_id","answer"}] for every reply. ` +
		`Silence, elapsed time and idleness are never evidence.`,
	example: `{"obligation_id":"ob-0","action":"close","reason":"The fix is in and its tests pass.",` +
		`"binding_id":"binding-0","generation":1,"evidence":{"source_id":"report-0","quote":"12 tests pass",` +
		`"checked":[{"kind":"test","ref":"go test","result":"12 pass"}]}}`,
}, {
	Name: messages.ActionRelease, Target: OnObligation, Fenced: true, effect: (*decisionBatch).release,
	Label: "Release it for another worker", offered: func(i messages.ItemDetail) bool { return i.State == messages.ItemHeld },
	guide:   `put the work back for another worker. ` + heldFields + `.`,
	example: `{"obligation_id":"ob-0","action":"release","reason":"Its worker is gone.","binding_id":"binding-0","generation":1}`,
}, {
	Name: messages.ActionAdopt, Target: OnObligation, effect: (*decisionBatch).adopt,
	Label: "Let its worker report on it", offered: func(i messages.ItemDetail) bool { return i.Take != nil },
	guide:   `bind a legacy take to its session.`,
	example: `{"obligation_id":"ob-0","action":"adopt","reason":"Its session is known."}`,
}, {
	Name: messages.ActionResend, Target: OnEnvelope, effect: (*decisionBatch).resend,
	Label: "Send it to its worker again", offered: hasExpiredEnvelope,
	guide:   `queue an expired envelope again. "obligation_id": null, "envelope_id".`,
	example: `{"obligation_id":null,"action":"resend","reason":"It is back.","envelope_id":"envelope-0"}`,
}, {
	Name: messages.ActionDefer, Target: OnObligation, Fields: []Field{FieldSeconds}, onlyWaits: true, effect: (*decisionBatch).deferReview,
	Label: "Put off its review", offered: awaitsReview,
	guide:   `look again later. Optional "seconds", 30 to 2592000.`,
	example: `{"obligation_id":"ob-0","action":"defer","reason":"Tests are still running."}`,
}, {
	Name: messages.ActionEscalate, Target: OnObligation, Fields: []Field{FieldMessage, FieldSeconds}, onlyWaits: true, effect: (*decisionBatch).escalate,
	Label:   "Tell Master Chief, and defer its review",
	guide:   `tell the owner once and look again later. "message", one short sentence. Optional "seconds".`,
	example: `{"obligation_id":"ob-00","action":"escalate","reason":"It needs the owner."}`,
}, {
	Name: messages.ActionPark, Target: OnObligation, Fields: []Field{FieldMessage}, onlyWaits: true, effect: (*decisionBatch).parkReview,
	Label: "Park it until something changes", offered: func(i messages.ItemDetail) bool { return awaitsReview(i) && !i.Obligation.Parked },
	guide:   `tell the owner once and wait for news. "message", one short sentence.`,
	example: `{"obligation_id":"ob-00","action":"park","reason":"It needs the owner.","message":"Which domain should it use?"}`,
}, {
	Name: messages.ActionAbandon, Target: OnObligation, Fenced: true, effect: (*decisionBatch).abandon,
	Label: "Abandon it for good", offered: always,
	guide:   `give the work up for good. ` + heldFields + `.`,
	example: `{"obligation_id":"ob-0","action":"abandon","reason":"It cannot be done.","binding_id":"binding-0","generation":1}`,
}, {
	Name: messages.ActionRetire, Target: OnEnrollment, effect: (*decisionBatch).retireSession,
	Label:   "End a session that holds nothing",
	guide:   `end an enrollment that holds nothing. "obligation_id": null, "enrollment_id".`,
	example: `{"obligation_id":null,"action":"retire","reason":"It is gone.","enrollment_id":"enrollment-0"}`,
}}

func always(messages.ItemDetail) bool { return true }

func awaitsReview(item messages.ItemDetail) bool {
	return item.Obligation != nil && item.Obligation.Cause.Reviewable()
}

func hasExpiredEnvelope(item messages.ItemDetail) bool {
	return item.Envelope != nil && item.Envelope.State == messages.EnvelopeExpired
}

// Takes reports whether a decision of this action gives the field.
func (a Action) Takes(field Field) bool { return slices.Contains(a.Fields, field) }

// ActionNamed finds an action, however its name was typed.
func ActionNamed(name messages.Action) (Action, error) {
	action, found := findAction(normalize(name))
	if !found {
		return action, messages.Invalid.Errorf("%q is not an action; there are %s", name, wordlist.Commas(messages.AllActions()))
	}
	return action, nil
}

func findAction(name messages.Action) (Action, bool) {
	at := slices.IndexFunc(Actions, func(action Action) bool { return action.Name == name })
	if at < 0 {
		return Action{}, false
	}
	return Actions[at], true
}

// ActionsOn lists the actions worth offering on an item as it stands. The ledger may still refuse one.
func ActionsOn(item messages.ItemDetail, hasWorkers bool) []Action {
	return slices.DeleteFunc(slices.Clone(Actions), func(action Action) bool {
		return item.State.Ended() || action.offered == nil || !action.offered(item) || action.Takes(FieldWorker) && !hasWorkers
	})
}
