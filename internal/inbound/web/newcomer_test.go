package web_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/pippa-runtime/pippa/internal/demo"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

const sidekick = "[aria-label=Sidekick] "

func startDemo(t *testing.T) (*demo.Demo, *tab) {
	t.Helper()
	needBrowser(t)
	running, err := demo.Start(t.Context(), demo.AnyPort, slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError})))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := running.Close(); err != nil {
			t.Error(err)
		}
	})
	return running, openTab(t, running.Node.NewSignInLink().URL)
}

func TestANewcomerAnswersAJobInTheDemo(t *testing.T) {
	t.Parallel()
	_, b := startDemo(t)
	b.sees(".notice", "scripted")
	b.sees(".note", "Renew example.net")
	b.enter(composer, "What needs me?")
	b.sees(".entries .answer", "These need you")
	b.inspect("master")
	b.follow("nav", "Needs you")
	b.inspect("needs")
	b.follow(".need", "Domain renewal")
	b.inspect("run")
	b.enter("#run [name=text]", "5 years")
	b.until(`!document.querySelector(".need")`)
	b.follow("#run h1", "Domain renewal")
	b.sees(".run", "5 years")
	b.inspect("job")
	b.follow("#job", "Its conversation")
	b.inspect("job-conversation")
}

func TestANewcomerAddsAJobAndReadsABriefInTheDemo(t *testing.T) {
	t.Parallel()
	running, b := startDemo(t)
	b.visit(running.Node.URL + "/add-job")
	b.write("[name=name]", "Morning news")
	b.write("[name=schedule]", "0 8 * * *")
	b.write("[name=prompt]", "Read the news.")
	b.sees("#fires", "08:00")
	b.click("#job-form", "More options")
	b.inspect("job-form")
	b.follow("#job-form", "Add the job")
	b.follow("nav", "Jobs")
	b.sees(".job", "Morning news")
	b.inspect("jobs")

	b.follow("nav", "More")
	b.inspect("conversations")
	b.follow("main", "tidings:morning-brief")
	b.sees(".answer", "Morning brief")
	b.inspect("brief")
	b.visit(running.Node.URL + "/c/tidings:morning-brief/2")
	b.inspect("row")
}

func TestANewcomerSteersTheCoopChiefInTheDemo(t *testing.T) {
	t.Parallel()
	_, b := startDemo(t)
	b.sees(".note", "Merge into it")
	b.follow("nav", "Coop")
	b.sees(sidekick+"summary", "Wake from the Coop engine")
	b.sees("#column-done", "Add a dark theme")
	b.enter(sidekick+composer, "Ask me before closing anything")
	b.sees(sidekick+".entries .answer", "ask you before closing")
	b.click("#add-item", "Add an item")
	b.enter("#add-item [name=title]", "Tidy the README")
	b.follow("#column-done", "Fix the redirect")
	b.sees("#evidence", "All 212 tests pass.")
	b.inspect("item-done")
	b.follow("nav", "Coop")
	b.sees("#waiting", "Tidy the README")
	b.inspect("coop")
	b.follow("#waiting", "Tidy the README")
	b.click("#decide", "Close it")
	b.inspect("item-held")
	b.follow(sidekick, "Sidekick")
	b.inspect("sidekick")
}

func TestANewNodeSaysWhatToDo(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.sees(".composer", "No model is set up")
	b.inspect("empty-master")
	b.follow("nav", "Jobs")
	b.sees(".empty", "Add one")
	b.inspect("empty-jobs")
	b.follow("nav", "Coop")
	b.sees("#trial-worker", "pippa key create")
	b.inspect("empty-coop")

	// The cookie belongs to 127.0.0.1, so under its other name the node does not know this browser.
	b.expectError("401")
	run(b, chromedp.Navigate(strings.Replace(node.URL, "127.0.0.1", "localhost", 1)))
	b.sees("main", "pippa open")
	b.inspect("sign-in")
}
