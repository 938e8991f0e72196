package coop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
)

// maxReleases is how often an item is released before it goes to the owner.
const maxReleases = 3

// Add opens an item, unless the same author has added one with the draft's id.
func (l Ledger) Add(by messages.Sender, draft messages.NewItem) (messages.Item, error) {
	request := strings.TrimSpace(draft.ID)
	if len(request) > messages.MaxIDBytes {
		return messages.Item{}, messages.Invalid.Errorf("id holds at most %d bytes", messages.MaxIDBytes)
	}
	if added, found := l.Tx.Added(by, request); found {
		return added, nil
	}
	item := messages.Item{
		ID: messages.ItemID(l.Tx.NextID("item")), State: messages.ItemOpen, Revision: 1,
		CreatedBy: by, CreatedAt: l.Now, RequestID: request,
	}
	kind := cmp.Or(draft.Kind, messages.ItemTask)
	patch := messages.ItemPatch{
		Title: &draft.Title, Body: &draft.Body, Kind: &kind, Needs: &draft.Needs, Project: &draft.Project, Priority: &draft.Priority,
	}
	if err := l.patch(&item, patch); err != nil {
		return messages.Item{}, err
	}
	l.updateReadiness(&item)
	l.save(&item)
	l.record(messages.CoopEvent{Item: item.ID, Actor: by, Action: messages.DeedAdd})
	return item, nil
}

// Edit changes an item for the owner. A worker that holds it is sent the new revision.
func (l Ledger) Edit(id messages.ItemID, patch messages.ItemPatch) (messages.Item, error) {
	before, err := l.item(id)
	if err != nil {
		return before, err
	}
	if before.State.Ended() {
		return before, messages.Conflict.Errorf("%s is %s and cannot be edited; reopen it, or add a new item", id, before.State)
	}
	if patch.Revision != nil && *patch.Revision != before.Revision {
		return before, messages.Conflict.Errorf("%s is at revision %d, not %d; read it again before you edit it", id, before.Revision, *patch.Revision)
	}
	item := before
	if err := l.patch(&item, patch); err != nil {
		return before, err
	}
	revised := item.Title != before.Title || item.Body != before.Body
	if !revised && item.Kind == before.Kind && item.Project == before.Project && slices.Equal(item.Needs, before.Needs) {
		if item.Priority.Rank() == before.Priority.Rank() {
			return before, nil
		}
		// A new priority answers no question, and voids no decision.
		l.save(&item)
		l.record(messages.CoopEvent{Item: id, Actor: messages.Owner, Action: messages.DeedEdit, Reason: "priority " + string(item.Priority)})
		return item, nil
	}
	if revised {
		item.Revision++
	}
	l.noteOwnerText(&item)
	if binding, bound := l.Tx.Binding(item.BindingID); bound && revised {
		l.dispatch(item, binding)
		l.setObligation(item.ID, messages.CauseRevised, "")
	}
	l.save(&item)
	l.record(messages.CoopEvent{
		Item: id, Actor: messages.Owner, Action: messages.DeedEdit, Reason: fmt.Sprintf("revision %d", item.Revision),
	})
	return item, nil
}

func (l Ledger) patch(item *messages.Item, patch messages.ItemPatch) error {
	if patch.Title != nil {
		item.Title = strings.Join(strings.Fields(*patch.Title), " ")
	}
	if patch.Body != nil {
		item.Body = *patch.Body
	}
	if patch.Kind != nil {
		item.Kind = normalize(*patch.Kind)
	}
	if patch.Priority != nil {
		item.Priority = cmp.Or(normalize(*patch.Priority), messages.PriorityNormal)
	}
	if patch.Project != nil {
		if err := l.setProject(item, *patch.Project); err != nil {
			return err
		}
	}
	switch {
	case item.Title == "":
		return messages.Invalid.Errorf("an item needs a title")
	case utf8.RuneCountInString(item.Title) > messages.MaxTitleRunes:
		return messages.Invalid.Errorf("a title holds at most %d characters; put the rest in the body", messages.MaxTitleRunes)
	case item.Kind != messages.ItemTask && item.Kind != messages.ItemTodo:
		return messages.Invalid.Errorf("kind is task or todo, not %q", item.Kind)
	case item.Priority.Rank() < 0:
		return messages.Invalid.Errorf("priority is urgent, high, normal or low, not %q", item.Priority)
	case patch.Needs != nil:
		return l.setNeeds(item, *patch.Needs)
	}
	return nil
}

// normalize lets a name from a fixed set be typed in any case, with stray spaces.
func normalize[T ~string](typed T) T { return T(strings.ToLower(strings.TrimSpace(string(typed)))) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// Reply adds what the owner or a worker wrote.
func (l Ledger) Reply(by messages.Sender, id messages.ItemID, text string) (messages.ItemReply, error) {
	item, err := l.item(id)
	if err != nil {
		return messages.ItemReply{}, err
	}
	if blank(text) {
		return messages.ItemReply{}, messages.Invalid.Errorf("a reply needs text")
	}
	if by == messages.Owner {
		l.noteOwnerText(&item)
	} else {
		item.Moves++
	}
	// A worker with a legacy take cannot send reports, so its reply starts a review.
	if item.Take != nil && item.Take.Worker == by {
		l.setObligation(id, messages.CauseLegacyTake, "")
	}
	l.save(&item)
	reply := messages.ItemReply{ID: messages.SourceID(l.Tx.NextID("reply")), Item: id, Author: by, Text: text, At: l.Now}
	l.Tx.PutReply(reply)
	if by == messages.Owner {
		l.sendReply(item, reply.ID)
	}
	l.record(messages.CoopEvent{Item: id, Actor: by, Action: messages.DeedReply, Reason: string(reply.ID)})
	return reply, nil
}

// noteOwnerMove lets the owner be told about the item again, and lets it be assigned again.
func (l Ledger) noteOwnerMove(item *messages.Item) {
	item.Moves++
	l.closeQuestions(*item, messages.ClosedAnswered)
	item.Told, item.Releases, item.FailedChecks = "", 0, 0
	l.updateReadiness(item)
}

// noteOwnerText makes the obligation due after the owner's reply or edit,
// unless it only waits for the next report of a worker that is still at work.
func (l Ledger) noteOwnerText(item *messages.Item) {
	l.noteOwnerMove(item)
	obligation, owed := l.Tx.ObligationOf(item.ID)
	if !owed {
		return
	}
	if obligation.Cause != messages.CauseSilence || obligation.Seen || obligation.Parked {
		obligation.DueAt, obligation.Parked = l.Now, false
	}
	obligation.Stirs++
	l.Tx.PutObligation(obligation)
}

// end puts an item in a final state, and updates the items that need it.
func (l Ledger) end(item *messages.Item, state messages.ItemState) {
	l.clearHold(item)
	l.closeQuestions(*item, messages.ClosedWorkEnded)
	item.State, item.Hindrance = state, ""
	l.save(item)
	l.updateDependents(item.ID)
}

func (l Ledger) updateDependents(needed messages.ItemID) {
	for _, id := range l.Tx.Dependents(needed) {
		if dependent := must(l.Tx.Item(id)); dependent.State == messages.ItemOpen {
			l.updateReadiness(&dependent)
			l.save(&dependent)
			l.parkIfReleasedTooOften(&dependent)
		}
	}
}

// parkIfReleasedTooOften tells the owner of an item that waits for nothing but them.
func (l Ledger) parkIfReleasedTooOften(item *messages.Item) {
	if item.Hindrance == messages.AwaitsOwner {
		obligation := l.setObligation(item.ID, messages.CauseUnassigned, "")
		l.parkAsEngine(item, obligation, l.snapshot(*item, obligation),
			fmt.Sprintf("Released %d times without being finished. Reply, edit or assign it to try again.", maxReleases))
	}
}
