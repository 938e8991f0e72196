package web_test

import (
	"slices"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestTheOwnerTakesAnItemFromOpenToDone(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.sees("#workers", "No worker is running")
	worker := node.As(messages.Caller{Name: "builder", Role: messages.RoleWorker})
	nodetest.Call[messages.Enrollment](t, worker, "POST", "/v1/coop/enrollments", map[string]string{"session": "one"})
	b.sees("#workers", "idle")
	b.click("#add-item", "Add an item")
	b.enter("#add-item [name=title]", "Fix <the> login")
	b.follow("#column-open", "Fix <the> login")

	b.click("#decide", "Assign it")
	b.click("#assign-form", "Assign it")
	b.sees("#item header", "not started yet")
	binding := nodetest.Call[messages.ItemDetail](t, node.Owner, "GET", "/v1/coop/items/item-1", nil).Binding
	nodetest.Call[messages.Binding](t, worker, "POST", "/v1/coop/bindings/"+string(binding.ID)+"/accept", map[string]int{"generation": 1, "revision": 1})
	nodetest.Call[messages.WorkReport](t, worker, "POST", "/v1/coop/items/item-1/reports",
		messages.NewWorkReport{Binding: binding.ID, Generation: 1, Kind: messages.WorkFinal, Text: "Fixed in 4f2a9c1."})
	b.sees("#question", "Fixed in 4f2a9c1.")
	b.write("#reply textarea", "Thank you.")
	b.click("#reply", "Reply")
	b.sees("#history li", "Thank you.")

	b.click("#decide", "Close it")
	b.write("[name='evidence.checked.0.ref']", "go test")
	b.write("[name='evidence.checked.0.result']", "it passes")
	b.click("#close-form", "Close it as done")
	b.sees("#evidence", "Fixed in 4f2a9c1.")
	b.sees("#evidence", "it passes")
	b.follow("nav", "Coop")
	b.sees("#column-done", "Fix <the> login")
	b.click("#workers", "Retire")
	b.sees("#workers", "No worker is running")
}

func TestTheRoleIsBoundAndNarrowed(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.click("#unbound", "Turn reviews on")
	b.click("#role", "What the Coop chief may do: 10 of 10 things, as coop-chief")
	b.click("#role", "Abandon")
	b.enter("#role [name=identity]", "steward")
	b.sees("#role summary", "9 of 10 things, as steward")
	if role := nodetest.Call[messages.CoopRole](t, node.Owner, "GET", "/v1/coop/chief", nil); slices.Contains(role.Authority, messages.ActionAbandon) {
		t.Errorf("the authority is still %v", role.Authority)
	}
}
