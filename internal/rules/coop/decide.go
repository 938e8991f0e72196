package coop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	noIdentity = "The chief role names no coop identity; bind the chief again before it acts on work."
	// maxFaults is how many refused decisions one refusal spells out.
	maxFaults     = 5
	maxFaultBytes = 400
)

// decisionBatch is one list of decisions being applied: a wake's, or the owner's.
type decisionBatch struct {
	Ledger
	actor messages.Sender
	// run and role are set for a wake.
	run  *messages.Review
	role messages.CoopRole
	// ownerSpoke is set if the owner wrote to the Coop chief during that wake.
	ownerSpoke bool

	decided map[messages.ObligationID]bool
	events  []messages.CoopEvent
	changed bool
	// overreached is set once a decision was outside the role's authority.
	overreached bool
}

// Decide applies the owner's own decisions, and returns the events that they made.
func (l Ledger) Decide(decisions []messages.Decision) ([]messages.CoopEvent, error) {
	if len(decisions) == 0 {
		return nil, messages.Invalid.Errorf("the list of decisions is empty")
	}
	b := &decisionBatch{Ledger: l, actor: messages.Owner}
	if err := b.decide(decisions); err != nil {
		return nil, err
	}
	if pace := l.Tx.Pace(); pace.Stall != "" && !l.anyDue() {
		// The owner has decided all that was waiting for a wake.
		l.Tx.PutPace(l.endStall(pace))
	}
	return b.events, nil
}

// decide goes on past a refused decision, so that one answer names every
// fault, and is a Conflict only if they all are.
func (b *decisionBatch) decide(decisions []messages.Decision) error {
	b.decided = map[messages.ObligationID]bool{}
	var faults []string
	kind := messages.Conflict
	for i, decision := range decisions {
		decision.Action = ActionOf(decision)
		err := b.apply(decision)
		if err == nil {
			continue
		}
		if messages.RefusalOf(err) != messages.Conflict {
			kind = messages.Invalid
		}
		if b.run != nil || len(decisions) > 1 {
			err = fmt.Errorf("decision %d (%s): %w", i+1, label(decision), err)
		}
		faults = append(faults, cut(err.Error(), maxFaultBytes))
	}
	if len(faults) > maxFaults {
		faults = append(faults[:maxFaults], fmt.Sprintf("and %d more", len(faults)-maxFaults))
	}
	if len(faults) > 0 {
		return kind.Errorf("%s", strings.Join(faults, "; "))
	}
	return nil
}

// ActionOf is the decision's action, however it was typed.
func ActionOf(d messages.Decision) messages.Action { return normalize(d.Action) }

func label(d messages.Decision) string {
	subject := cmp.Or(string(d.Obligation), string(d.Item), string(d.Enrollment), string(d.Envelope))
	return strings.TrimSpace(string(d.Action) + " " + subject)
}

func (b *decisionBatch) apply(d messages.Decision) error {
	action, err := ActionNamed(d.Action)
	if err != nil {
		return err
	}
	if err := b.checkAuthority(action, d); err != nil {
		return err
	}
	on, err := b.subject(action, d)
	if err != nil {
		return err
	}
	if on.gone && !action.onlyWaits {
		return messages.Conflict.Errorf("%s was settled after the review was built; %s is now %s", d.Obligation, on.item.ID, on.item.State)
	}
	if action.Fenced {
		if err := b.checkFences(d, on); err != nil {
			return err
		}
	}
	b.changed = b.changed || !action.onlyWaits
	return action.effect(b, d, on)
}

func (b *decisionBatch) checkAuthority(action Action, d messages.Decision) error {
	switch {
	case b.run == nil && blank(d.Reason):
		return messages.Invalid.Errorf("reason must say why")
	case b.run == nil:
	case b.role.Identity == "" && !action.onlyWaits:
		b.overreached = true
		return messages.Invalid.Errorf("%s", noIdentity)
	case !slices.Contains(b.role.Authority, d.Action):
		b.overreached = true
		return messages.Invalid.Errorf("%s is outside the Coop chief's authority, which is %s", d.Action, wordlist.Commas(b.role.Authority))
	case !mostlyLatin(d.Reason):
		return messages.Invalid.Errorf("reason must say why, in English")
	}
	return nil
}

func mostlyLatin(text string) bool {
	lead := 0
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r):
		case unicode.Is(unicode.Latin, r):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// subject is what a decision about an obligation applies to. For any other target it is
// empty, and the effect looks up its own records.
type subject struct {
	item       messages.Item
	obligation messages.Obligation
	// reviewed is how things stood when the decision was made.
	reviewed messages.Reviewed
	// gone is set when a wake's obligation is no longer live.
	gone bool
}

func (b *decisionBatch) subject(action Action, d messages.Decision) (subject, error) {
	switch {
	case action.Target != OnObligation && d.Obligation != "":
		return subject{}, messages.Invalid.Errorf("%s is not about an obligation, so obligation_id must be null", d.Action)
	case action.Target != OnObligation:
		return subject{}, nil
	case d.Obligation != "" && b.decided[d.Obligation]:
		return subject{}, messages.Invalid.Errorf("%s is decided twice", d.Obligation)
	}
	b.decided[d.Obligation] = true
	if b.run == nil {
		return b.ownersSubject(action, d)
	}
	given := slices.IndexFunc(b.run.Obligations, func(r messages.Reviewed) bool { return r.ID == d.Obligation })
	if given < 0 {
		return subject{}, messages.Invalid.Errorf(
			"obligation_id must be one that this run was given: %s", wordlist.Commas(b.run.WakeRequest().Obligations))
	}
	on := subject{reviewed: b.run.Obligations[given]}
	on.item = must(b.Tx.Item(on.reviewed.Item))
	obligation, live := b.Tx.Obligation(d.Obligation)
	on.obligation, on.gone = obligation, !live
	return on, nil
}

// ownersSubject may be an item about which nothing is owed: the owner can end any open item.
func (b *decisionBatch) ownersSubject(action Action, d messages.Decision) (subject, error) {
	id := d.Item
	if d.Obligation != "" {
		obligation, live := b.Tx.Obligation(d.Obligation)
		if !live {
			return subject{}, messages.Conflict.Errorf("%s is not a live obligation", d.Obligation)
		}
		id = obligation.Item
	}
	if id == "" {
		return subject{}, messages.Invalid.Errorf("%s needs obligation_id or item_id", d.Action)
	}
	item, err := b.item(id)
	if err != nil {
		return subject{}, err
	}
	if item.State.Ended() {
		return subject{}, messages.Conflict.Errorf("%s is already %s", id, item.State)
	}
	b.noteOwnerDecision(&item, action.Takes(FieldMessage))
	obligation, owed := b.Tx.ObligationOf(id)
	if !owed && action.onlyWaits {
		return subject{}, messages.Conflict.Errorf("no review of %s is planned, so there is nothing to %s", id, d.Action)
	}
	return subject{item: item, obligation: obligation, reviewed: b.snapshot(item, obligation)}, nil
}

// noteOwnerDecision makes the owner's decision win over that of a wake that is under way.
func (b *decisionBatch) noteOwnerDecision(item *messages.Item, tellsOwner bool) {
	if b.run != nil {
		return
	}
	if tellsOwner {
		// A decision that tells the owner must not be grounds to tell them again.
		item.Moves++
	} else {
		b.noteOwnerMove(item)
	}
	b.save(item)
	if obligation, owed := b.Tx.ObligationOf(item.ID); owed {
		obligation.Stirs++
		b.Tx.PutObligation(obligation)
	}
}

// recordDecision records a decision under the name of whoever made it.
func (b *decisionBatch) recordDecision(d messages.Decision, event messages.CoopEvent) {
	event.Actor, event.Action, event.Reason = b.actor, messages.Deed(d.Action), strings.TrimSpace(d.Reason)
	if b.run != nil {
		event.Review = b.run.ID
	}
	b.events = append(b.events, b.record(event))
}
