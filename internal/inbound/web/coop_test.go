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
	b.expectError("422")
	b.follow("nav", "Coop")
	b.sees("#workers", "No workers yet")
	worker := node.As(messages.Caller{Name: "builder", Role: messages.RoleWorker})
	nodetest.Call[messages.Enrollment](t, worker, "POST", "/v1/coop/enrollments", map[string]string{"session": "one"})
	b.sees("#workers", "idle")
	b.click("#add-item", "Add an item")
	b.enter("#add-item [name=title]", "Fix <the> login")
	b.follow("#column-open", "Fix <the> login")

	b.click("#decide", "Decide it yourself")
	b.enter("#decide [name=reason]", "It is idle.")
	b.sees("#facts", "not accepted yet")
	binding := nodetest.Call[messages.ItemDetail](t, node.Owner, "GET", "/v1/coop/items/item-1", nil).Binding
	nodetest.Call[messages.Binding](t, worker, "POST", "/v1/coop/bindings/"+string(binding.ID)+"/accept", map[string]int{"generation": 1, "revision": 1})
	nodetest.Call[messages.WorkReport](t, worker, "POST", "/v1/coop/items/item-1/reports",
		messages.NewWorkReport{Binding: binding.ID, Generation: 1, Kind: messages.WorkFinal, Text: "Fixed in 4f2a9c1."})
	b.sees("#history", "Fixed in 4f2a9c1.")
	b.write("#reply textarea", "Thank you.")
	b.click("#reply", "Reply")
	b.sees("#history li", "Thank you.")

	b.click("#decide", "Decide it yourself")
	b.choose("#decide [name=action]", "close")
	b.write("[name='evidence.quote']", "never said")
	b.write("[name='evidence.checked.0.ref']", "go test")
	b.write("[name='evidence.checked.0.result']", "it passes")
	b.enter("#decide [name=reason]", "I tried it.")
	b.sees(".field:has([name='evidence.quote']) [role=alert]", "copy a short phrase")
	b.enter("[name='evidence.quote']", "Thank you")
	b.sees("#evidence", "it passes")
	b.follow("nav", "Coop")
	b.sees("#column-done", "Fix <the> login")
	b.click("#workers", "Retire")
	b.sees("#workers", "No workers yet")
}

func TestTheRoleIsBoundAndNarrowed(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.click("#unbound", "Bind the role")
	b.click("#role", "The Coop chief’s role: bound as coop-chief, with 10 of 10")
	b.click("#role", "abandon")
	b.enter("#role [name=identity]", "steward")
	b.sees("#role summary", "bound as steward, with 9 of 10")
	if role := nodetest.Call[messages.CoopRole](t, node.Owner, "GET", "/v1/coop/chief", nil); slices.Contains(role.Authority, messages.ActionAbandon) {
		t.Errorf("the authority is still %v", role.Authority)
	}
}
