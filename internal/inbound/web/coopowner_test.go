package web_test

import (
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestTheOwnerSendsWorkBackAndMovesIt(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.click("#add-item", "Add an item")
	b.choose("#add-item [name=priority]", "urgent")
	b.enter("#add-item [name=title]", "Paint the shed")
	b.sees("#card-item-1", "urgent")
	b.follow("#column-open", "Paint the shed")

	b.click("#edit", "Edit the item")
	b.write("#edit [name=body]", "In red.")
	nodetest.Call[messages.ItemDetail](t, node.Owner, "PATCH", "/v1/coop/items/item-1", messages.ItemPatch{Body: new("In blue.")})
	b.sees("#body", "In blue.")
	b.click("#edit", "Save")
	b.sees("#edit [role=alert]", "changed elsewhere, to “In blue.”")
	b.click("#edit", "Save")
	b.sees("#body", "In red.")

	slow, fast := node.As(messages.Caller{Name: "slow", Role: messages.RoleWorker}), node.As(messages.Caller{Name: "fast", Role: messages.RoleWorker})
	nodetest.Call[messages.Enrollment](t, slow, "POST", "/v1/coop/enrollments", map[string]string{"session": "one"})
	nodetest.Call[messages.Enrollment](t, fast, "POST", "/v1/coop/enrollments", map[string]string{"session": "two"})
	hold := nodetest.Call[messages.Binding](t, slow, "POST", "/v1/coop/enrollments/enrollment-1/claim", struct{}{})
	b.sees("#facts", "slow")
	b.write("#reply textarea", "Two coats.")
	b.click("#reply", "Reply")
	b.sees("#unread", "slow has not read your reply")
	b.sees("#history li", "not read yet")
	nodetest.Call[messages.WorkReport](t, slow, "POST", "/v1/coop/items/item-1/reports",
		messages.NewWorkReport{Binding: hold.ID, Generation: 1, Kind: messages.WorkFinal, Text: "Painted."})
	b.sees("#advice", "No review can run")

	b.click("#return", "Return it to its worker")
	b.write("#return textarea", "It is <b>red</b>.")
	b.click("#return form", "Return it")
	b.sees("#history", "It is <b>red</b>.")
	b.click("#move", "Move it to another worker")
	b.enter("#move [name=reason]", "It takes too long.")
	b.sees("#facts", "fast, attempt 2")

	b.click("#decide", "Abandon")
	b.enter("#abandon-form [name=reason]", "ペンキがありません")
	b.sees("#history", "ペンキがありません")
	b.click("#reopen", "Reopen it")
	b.enter("#reopen [name=reason]", "More paint came.")
	b.sees("#history", "More paint came.")
	b.follow("nav", "Coop")
	b.sees("#column-open", "Paint the shed")
	b.write("#search-items input", "RED shed")
	b.follow("#search-items", "Search")
	b.sees("#card-item-1", "Paint the shed")
	b.write("#search-items input", "fence")
	b.follow("#search-items", "Search")
	b.sees("#main", "No item matches.")
}
