package web_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func (b *tab) holds(selector, text string) {
	b.t.Helper()
	b.until(`document.querySelector(%q).value === %q`, selector, text)
}

func TestTextTypedWhileAMessageIsOnItsWayStays(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, modeltest.New(t, modeltest.Say("Noted.")).Config())
	link, b := openOverLink(t, node)
	slow := make(chan struct{})
	arrive := sync.OnceFunc(func() { close(slow) })
	defer arrive()
	link.suffer(func(w http.ResponseWriter, r *http.Request, node http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/turns") {
			<-slow
		}
		node.ServeHTTP(w, r)
	})
	b.enter(composer, "First.")
	run(b, chromedp.KeyEvent("And then"))
	arrive()
	b.sees(".said", "First.")
	b.holds(composer, "And then")
}

func TestADraftOutlivesItsPageAndItsCard(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	item := nodetest.Call[messages.Item](t, node.Owner, "POST", "/v1/coop/items", messages.NewItem{Title: "Paint the shed"})
	b := openTab(t, node.NewSignInLink().URL)
	b.write(composer, "half a thought")
	b.follow("nav", "Jobs")
	b.follow("nav", "Master Chief")
	b.holds(composer, "half a thought")

	second := openTab(t, node.URL)
	second.holds(composer, "half a thought")
	second.click(".composer", "Send")
	b.holds(composer, "")

	b.visit(node.URL + item.ID.Page())
	b.write("#reply [name=text]", "Use the green")
	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/coop/decisions", []map[string]string{{"action": "abandon", "item_id": string(item.ID), "reason": "No shed."}})
	b.holds("#stranded textarea", "Use the green")
	b.visit(node.URL + item.ID.Page())
	b.holds("#stranded textarea", "Use the green")
	b.inspect("stranded")
	b.click("#stranded", "Discard")
	b.until(`!document.querySelector("#stranded textarea")`)
}

func TestACancelledMessageGoesBackToItsBox(t *testing.T) {
	t.Parallel()
	_, b := startWithModel(t, "", modeltest.InOrder(modeltest.Reply{Text: "Thinking", Hang: true}))
	b.enter(composer, "First")
	b.sees(".draft", "Thinking")
	b.holds(composer, "")
	long := strings.Repeat("A long second thought. ", 30) + "End."
	b.enter(composer, long)
	b.holds(composer, "")
	b.click(".turns", "Cancel")
	b.holds(composer, long)
}

func TestBackReturnsToThePlaceInAConversation(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	fill(t, node, "notes", 130, "A short row.")
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + "/c/notes")
	b.until(`(document.querySelector(".scroller").scrollTop = 0, document.querySelector(".older").hidden)`)
	const top = `Math.round(document.getElementById("row-30").getBoundingClientRect().top)`
	was := evaluate[int](b, `document.getElementById("row-30").scrollIntoView(), %s`, top)
	b.follow("nav", "Jobs")
	evaluate[bool](b, `history.back(), true`)
	b.until(`Math.abs(%s - %d) < 2`, top, was)
}
