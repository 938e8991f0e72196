package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

const composer = ".composer textarea"

func startWithModel(t *testing.T, config string, script modeltest.Script) (*nodetest.Node, *tab) {
	t.Helper()
	node := nodetest.Start(t, modeltest.New(t, script).Config()+config)
	return node, openTab(t, node.NewSignInLink().URL)
}

func report(tb testing.TB, node *nodetest.Node, name, summary string) {
	tb.Helper()
	nodetest.Call[messages.Posted](tb, node.Owner, "POST", "/v1/reports",
		map[string]string{"name": name, "status": "question", "summary": summary, "body": "In full: " + summary})
}

func (b *tab) wantRowsOneThrough(last int) {
	b.t.Helper()
	b.until(`document.getElementById("row-%d")`, last)
	want := make([]int, last)
	for i := range want {
		want[i] = i + 1
	}
	if got := evaluate[[]int](b, `[...document.querySelectorAll(".entries > li")].map((e) => Number(e.dataset.seq))`); !slices.Equal(got, want) {
		b.t.Fatalf("the page shows rows %v, want 1 to %d", got, last)
	}
}

func TestAnAnswerStreamsAsMarkdownAndCanBeStopped(t *testing.T) {
	t.Parallel()
	_, b := startWithModel(t, "", modeltest.InOrder(
		modeltest.Reply{Text: "So **far** so good", ChunkRunes: 3, Hang: true},
		modeltest.Call("status", "{}"),
		modeltest.Reply{Text: "All is *well*."},
		modeltest.Reply{Status: http.StatusUnauthorized, Text: "bad key"},
	))
	b.sees(".empty", "This is your one conversation")
	b.enter(composer, "First")
	b.sees(".draft strong", "far")
	b.sees(".said", "from web")
	b.click(".turns", "Stop")
	b.sees(".entries .callout", "Stopped.")
	b.until(`!document.querySelector(".draft").textContent`)

	b.enter(composer, "Second")
	b.sees(".answer em", "well")
	b.sees("details:not([open]) summary", "Called status")
	b.enter(composer, "Third")
	b.sees(".entries .callout", "This turn failed")
	if text := b.text(".scroller"); strings.Count(text, "All is well.") != 1 {
		t.Errorf("the answer is not there exactly once:\n%s", text)
	}
}

func TestAToolCallWaitsForTheApproveButton(t *testing.T) {
	t.Parallel()
	node, b := startWithModel(t, "shell: true\n", touchLastWord)
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(node.Settings().Workspace, name))
		return err == nil
	}
	b.enter(composer, "Make declined")
	b.sees("#needs pre", "touch declined")
	b.until(`document.title.startsWith("(1) ")`)
	b.click("#needs", "Decline")
	b.sees(".answer", "Finished.")
	b.until(`document.title.startsWith("Master Chief")`)

	b.enter(composer, "Make approved")
	b.sees(".turns pre", "touch approved")
	b.click(".turns", "Approve")
	nodetest.Eventually(t, "the approved call has run", func() bool { return exists("approved") })
	if exists("declined") {
		t.Error("the declined call ran")
	}
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `<script>window.ran = 1</script> <img src=/x onerror="window.ran = 1"> [a](javascript:window.ran=1) ![pic](/pixel.png) http://example.invalid/`
	node, b := startWithModel(t, "", modeltest.Say("Look: "+hostile))
	b.enter(composer, hostile)
	b.sees(".answer", "<script>window.ran = 1</script>")
	b.sees(".said", hostile)
	report(t, node, hostile, "see www.example.invalid or http://example.invalid/x")
	b.sees(".note", "www.example.invalid")
	b.sees("#needs", "www.example.invalid")
	if evaluate[bool](b, `Boolean(window.ran || document.querySelector(".panes :is(script, img, [href^=javascript])"))`) {
		t.Error("text became a script, an image or a javascript: link")
	}
	if links := evaluate[int](b, `document.querySelectorAll(".note a").length`); links != 1 {
		t.Errorf("the report line has %d links, want 1", links)
	}
	b.follow(".note", "open")
	b.sees(".target", "In full: see www.example.invalid")
}

func TestOlderRowsLoadOnScroll(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	fill(t, node, "notes", 130, "A short row.")
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + "/c/notes")
	if evaluate[bool](b, `Boolean(document.getElementById("row-1"))`) {
		t.Fatal("the first page holds the whole conversation")
	}
	b.until(`(document.querySelector(".scroller").scrollTop = 0, document.querySelector(".older").hidden)`)
	b.wantRowsOneThrough(130)
}

func TestADroppedConnectionSaysSoAndResumes(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	link, b := openOverLink(t, node)
	report(t, node, "Before", "One?")
	b.wantRowsOneThrough(1)
	b.write(composer, "half a thought")

	link.suffer(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) })
	link.CloseClientConnections()
	b.sees("#connection", "Reconnecting")
	for i := range 3 {
		report(t, node, fmt.Sprint("During ", i), "More?")
	}
	b.click(".composer", "Send")
	b.sees(".composer [role=alert]", "502")
	link.mend()
	b.waitLive()
	report(t, node, "After", "Last?")
	b.wantRowsOneThrough(5)
	b.until(`document.title.startsWith("(5) ") && !document.getElementById("connection").textContent`)
	if typed := evaluate[string](b, `document.querySelector(%q).value`, composer); typed != "half a thought" {
		t.Errorf("the composer holds %q", typed)
	}
}
