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

// Add opens an item.
func (c Clerk) Add(by messages.Sender, draft messages.NewItem) (messages.Item, error) {
	item := messages.Item{
		ID: messages.ItemID(c.Books.NextID("item")), State: messages.ItemOpen, Revision: 1,
		CreatedBy: by, CreatedAt: c.Now,
	}
	kind := cmp.Or(draft.Kind, messages.ItemTask)
	patch := messages.ItemPatch{Title: &draft.Title, Body: &draft.Body, Kind: &kind, Needs: &draft.Needs}
	if err := c.patch(&item, patch); err != nil {
		return messages.Item{}, err
	}
	c.reassess(&item)
	c.save(&item)
	c.record(messages.CoopEvent{Item: item.ID, Actor: by, Action: messages.DeedAdd})
	return item, nil
}

// Edit changes an item for the owner. A worker that holds it is sent the new revision.
func (c Clerk) Edit(id messages.ItemID, patch messages.ItemPatch) (messages.Item, error) {
	before, err := c.item(id)
	if err != nil {
		return before, err
	}
	if before.State.Ended() {
		return before, messages.Conflict.Errorf("%s is %s and cannot be edited; add a new item", id, before.State)
	}
	item := before
	if err := c.patch(&item, patch); err != nil {
		return before, err
	}
	revised := item.Title != before.Title || item.Body != before.Body
	if !revised && item.Kind == before.Kind && slices.Equal(item.Needs, before.Needs) {
		return before, nil
	}
	if revised {
		item.Revision++
	}
	c.ownerSpoke(&item)
	if binding, bound := c.Books.Binding(item.BindingID); bound && revised {
		c.dispatch(item, binding)
		c.owe(item.ID, messages.CauseRevised, "")
	}
	c.save(&item)
	c.record(messages.CoopEvent{
		Item: id, Actor: messages.Owner, Action: messages.DeedEdit, Reason: fmt.Sprintf("revision %d", item.Revision),
	})
	return item, nil
}

func (c Clerk) patch(item *messages.Item, patch messages.ItemPatch) error {
	if patch.Title != nil {
		item.Title = strings.Join(strings.Fields(*patch.Title), " ")
	}
	if patch.Body != nil {
		item.Body = *patch.Body
	}
	if patch.Kind != nil {
		item.Kind = word(*patch.Kind)
	}
	switch {
	case item.Title == "":
		return messages.Invalid.Errorf("an item needs a title")
	case utf8.RuneCountInString(item.Title) > messages.MaxTitleRunes:
		return messages.Invalid.Errorf("a title holds at most %d characters; put the rest in the body", messages.MaxTitleRunes)
	case item.Kind != messages.ItemTask && item.Kind != messages.ItemTodo:
		return messages.Invalid.Errorf("kind is task or todo, not %q", item.Kind)
	case patch.Needs != nil:
		return c.setNeeds(item, *patch.Needs)
	}
	return nil
}

// word is a name from a fixed set, however it was typed.
func word[T ~string](typed T) T { return T(strings.ToLower(strings.TrimSpace(string(typed)))) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// Reply adds what the owner or a worker wrote.
func (c Clerk) Reply(by messages.Sender, id messages.ItemID, text string) (messages.ItemReply, error) {
	item, err := c.item(id)
	if err != nil {
		return messages.ItemReply{}, err
	}
	if blank(text) {
		return messages.ItemReply{}, messages.Invalid.Errorf("a reply needs text")
	}
	if by == messages.Owner {
		c.ownerSpoke(&item)
	} else {
		item.Moves++
	}
	// With no binding to report under, a reply is this worker's only voice.
	if item.Take != nil && item.Take.Worker == by {
		c.owe(id, messages.CauseLegacyTake, "")
	}
	c.save(&item)
	reply := messages.ItemReply{ID: messages.SourceID(c.Books.NextID("reply")), Item: id, Author: by, Text: text, At: c.Now}
	c.Books.PutReply(reply)
	c.record(messages.CoopEvent{Item: id, Actor: by, Action: messages.DeedReply, Reason: string(reply.ID)})
	return reply, nil
}

// ownerActed lets the owner be told about the item again, and lets it be assigned again.
func (c Clerk) ownerActed(item *messages.Item) {
	item.Moves++
	item.Told, item.Releases = "", 0
	c.reassess(item)
}

// ownerSpoke is a reply or an edit, which the Coop chief should read now,
// unless the worker is simply getting on with the work.
func (c Clerk) ownerSpoke(item *messages.Item) {
	c.ownerActed(item)
	obligation, owed := c.Books.ObligationOf(item.ID)
	if !owed {
		return
	}
	if obligation.Cause != messages.CauseSilence || obligation.Seen || obligation.Parked {
		obligation.DueAt, obligation.Parked = c.Now, false
	}
	obligation.Stirs++
	c.Books.PutObligation(obligation)
}

// end puts an item in a final state, and lets those that need it know.
func (c Clerk) end(item *messages.Item, state messages.ItemState) {
	c.unhold(item)
	item.State, item.Hindrance = state, ""
	c.save(item)
	for _, id := range c.Books.Dependents(item.ID) {
		if dependent, _ := c.Books.Item(id); dependent.State == messages.ItemOpen {
			c.reassess(&dependent)
			c.save(&dependent)
		}
	}
}
