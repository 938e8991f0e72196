package ledger_test

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestTheOwnerGivesAReasonInAnyLanguageAndIsRefusedInPlainWords(t *testing.T) {
	r := newRig(t)
	hold := r.finished("Task")
	release := func(reason string) *messages.Decide {
		return &messages.Decide{Decisions: []messages.Decision{
			{Action: messages.ActionRelease, Item: hold.Item, Binding: hold.ID, Generation: hold.Generation, Reason: reason},
		}}
	}
	if _, err := try(r, release(" ")); messages.RefusalOf(err) != messages.Invalid {
		t.Errorf("a blank reason got %v", err)
	}
	must(r, release("다른 작업자에게 맡깁니다"))
	_, err := try(r, release("Again."))
	if messages.RefusalOf(err) != messages.Conflict || !strings.HasPrefix(err.Error(), "item-1 has changed hands") {
		t.Errorf("a second release got %v", err)
	}
}
