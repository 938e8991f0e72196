package coop

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestEachActionHasOneWholeRow(t *testing.T) {
	var names []messages.Action
	for _, action := range Actions {
		names = append(names, action.Name)
		var example messages.Decision
		err := json.Unmarshal([]byte(action.example), &example)
		if err != nil || example.Action != action.Name || (example.Obligation != "") != (action.Target == OnObligation) {
			t.Errorf("the example of %s does not fit its row: %s (%v)", action.Name, action.example, err)
		}
		if action.Target == "" || action.effect == nil || action.Label == "" || action.guide == "" {
			t.Errorf("%s needs a target, an effect, a label and a guide", action.Name)
		}
		if (action.Fenced || action.onlyWaits) && action.Target != OnObligation {
			t.Errorf("%s is not about an obligation, so it can neither be fenced nor wait", action.Name)
		}
	}
	slices.Sort(names)
	if all := slices.Sorted(slices.Values(messages.AllActions())); !slices.Equal(names, all) {
		t.Errorf("the table has %v, and AllActions has %v", names, all)
	}
}

func TestAnUnknownActionIsRefusedBeforeAnyRecordIsTouched(t *testing.T) {
	// A ledger with no transaction panics at its first read or write.
	_, err := Ledger{}.Decide([]messages.Decision{{Action: "archive", Item: "item-1", Reason: "It is old."}})
	if messages.RefusalOf(err) != messages.Invalid {
		t.Errorf("got %v", err)
	}
}
