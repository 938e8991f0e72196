package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// coopWorker is an enrolled session that a test plays.
type coopWorker struct {
	tb      testing.TB
	api     *client.Client
	session messages.EnrollmentID
}

func enrollWorker(tb testing.TB, node *nodetest.Node, name messages.Sender) coopWorker {
	tb.Helper()
	api := node.As(messages.Caller{Name: name, Role: messages.RoleWorker})
	return coopWorker{tb, api, nodetest.Call[messages.Enrollment](tb, api, "POST", "/v1/coop/enrollments", map[string]string{"session": "one"}).ID}
}

func (w coopWorker) claim(item messages.ItemID) messages.Binding {
	w.tb.Helper()
	return nodetest.Call[messages.Binding](w.tb, w.api, "POST", client.Path("/v1/coop/enrollments/%s/claim", w.session), map[string]messages.ItemID{"item_id": item})
}

func (w coopWorker) report(hold messages.Binding, kind messages.WorkReportKind, text string, commit messages.CommitID) {
	w.tb.Helper()
	nodetest.Call[messages.WorkReport](w.tb, w.api, "POST", client.Path("/v1/coop/items/%s/reports", hold.Item),
		messages.NewWorkReport{Binding: hold.ID, Generation: hold.Generation, Kind: kind, Text: text, Commit: commit})
}

func addItem(tb testing.TB, node *nodetest.Node, item messages.NewItem) messages.ItemID {
	tb.Helper()
	return nodetest.Call[messages.Item](tb, node.Owner, "POST", "/v1/coop/items", item).ID
}

// addChores adds items that nothing happens to.
func addChores(tb testing.TB, node *nodetest.Node, count int) {
	tb.Helper()
	var adders sync.WaitGroup
	for first := range 8 {
		adders.Go(func() {
			for i := first; i < count; i += 8 {
				chore := messages.NewItem{Title: fmt.Sprintf("Chore %d: tidy one more of the pages that the old site left behind", i), Body: strings.Repeat("Some details. ", 40)}
				if _, err := client.Post[messages.Item](tb.Context(), node.Owner, "/v1/coop/items", chore); err != nil {
					tb.Error(err)
				}
			}
		})
	}
	adders.Wait()
}

var engineWords = regexp.MustCompile(`(?i)binding|generation|envelope|obligation|enrollment`)

// inspectCoop also reads what is folded away, for words that only the engine needs.
func (b *tab) inspectCoop(name string) {
	b.t.Helper()
	b.inspect(name)
	if word := engineWords.FindString(evaluate[string](b, `document.querySelector("main").textContent`)); word != "" {
		b.t.Errorf("%s says %q", name, word)
	}
}

func TestWhatWaitsOnTheOwnerIsFoundAmongHundredsOfItems(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	builder := enrollWorker(t, node, "builder")
	const question = "Should __init__.py export *both*?\n- old()\n+ new()"
	blocked := builder.claim(addItem(t, node, messages.NewItem{Title: "Split the package", Body: "Keep the public names."}))
	builder.report(blocked, messages.WorkBlocked, question, "")
	for i := range 50 {
		builder.report(blocked, messages.WorkProgress, fmt.Sprint("Still waiting, ", i), "")
	}
	addItem(t, node, messages.NewItem{Title: "Publish the package", Needs: []messages.ItemID{blocked.Item}})
	addItem(t, node, messages.NewItem{Title: "Renew the certificate", Priority: messages.PriorityUrgent})
	addChores(t, node, 197)
	for i := range 10 {
		builder.claim(messages.ItemID(fmt.Sprint("item-", 10+i)))
	}

	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.sees("#waiting", question)
	b.sees("#column-open", "Renew the certificate")
	b.inspectCoop("coop-crowded")
	b.write("#search-items input", "PACKAGE")
	b.follow("#search-items", "Search")
	b.sees("#card-item-1", "blocked")
	b.sees("#card-item-2", "Needs Split the package")
	b.inspectCoop("coop-search")

	b.follow("#card-item-1", "Split the package")
	b.sees("#lead", question)
	b.sees("#facts", "Publish the package")
	b.sees("#history summary", "50 progress reports")
	b.inspectCoop("item-blocked")
	b.write("#reply textarea", "Both.")
	b.click("#reply", "Reply")
	b.sees("#item header", "answered")
	b.follow("nav", "Coop")
	b.until(`!document.getElementById("waiting")`)

	b.follow("#column-open", "All 189")
	b.follow("#items", "More items")
	builder.claim("item-150")
	b.until(`!document.getElementById("card-item-150") && document.getElementById("card-item-149")`)

	for _, path := range []string{"/coop", "/coop/items?state=open", "/coop/items?search=nowhere", blocked.Item.Page()} {
		began := time.Now()
		page := get(t, node, path)
		t.Logf("%s: %d bytes in %s", path, len(page.body), time.Since(began))
		if page.status != 200 || len(page.body) > maxPageBytes/3 {
			t.Errorf("%s answered %d with %d bytes", path, page.status, len(page.body))
		}
	}
}

func TestClosingAnItemWithNothingOnItFollowsItsOwnAdvice(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	item := addItem(t, node, messages.NewItem{Title: "Post the letter"})
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + item.Page())
	b.click("#add-follower", "Add an item")
	b.enter("#follower-form [name=title]", "Wait for the answer")
	b.sees("#facts", "Wait for the answer")
	b.click("#decide", "Close it")
	b.sees("#close-form", "reply box above")
	b.write("#reply textarea", "Posted.\r\nFirst class.")
	b.click("#reply", "Reply")
	b.write("[name='evidence.checked.0.ref']", "レシート")
	b.write("[name='evidence.checked.0.result']", "支払い済み")
	b.inspectCoop("item-close")
	b.click("#close-form", "Close it as not needed")
	b.sees("#evidence", "支払い済み")
	b.follow("nav", "Coop")
	b.follow("#waiting", "Wait for the answer")
	b.sees("#advice", "It needs Post the letter (closed)")
}

func TestANoticeAboutReviewsLastsOnlyAsLongAsItsCause(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Reply{Text: "It all looks fine to me."},
		modeltest.Reply{Text: coop.WriteEnvelope(messages.Decision{Obligation: "ob-2", Action: messages.ActionPark, Reason: "Unclear.", Message: "Is *teal* right?"})},
	))
	node := nodetest.Start(t, "coop: {tick: 1s}\n")
	builder := enrollWorker(t, node, "builder")
	hold := builder.claim(addItem(t, node, messages.NewItem{Title: "Paint the shed"}))
	builder.report(hold, messages.WorkFinal, "Painted.", "")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.click("#unbound", "Turn reviews on")
	b.sees("#stall", "has no model")
	b.sees("#waiting", "Paint the shed")

	nodetest.Call[messages.Item](t, node.Owner, "POST", "/v1/coop/items/item-1/return", map[string]string{"reason": "Again."})
	b.until(`!document.getElementById("stall")`)
	builder.report(hold, messages.WorkFinal, "Painted twice.", "")
	b.sees("#stall", "has no model")
	node.Configure("coop: {tick: 1s}\n" + model.Config())
	b.sees("#failing", "did not give its decisions in a form that can be read")
	b.sees("#failing", "pippa model check")
	b.until(`!document.getElementById("stall")`)
	b.inspectCoop("coop-failing")
	b.click("#failing", "Review now")
	b.sees("#waiting", "Is *teal* right?")
	b.until(`!document.getElementById("failing")`)
}

func TestTheOwnerReadsChecksAndLandsAProjectsWork(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t, `echo 'grep -q ok __init__.py || { echo "<no> ok in __init__.py"; exit 1; }' > check.sh; echo ok > __init__.py`)
	node := nodetest.Start(t, fmt.Sprintf("coop: {projects: {site: {repo: %q, check: sh check.sh, workers: [builder], protect: [check.sh]}}}\n", repo.Dir))
	builder := enrollWorker(t, node, "builder")
	b := openTab(t, node.NewSignInLink().URL)
	b.follow("nav", "Coop")
	b.click("#add-item", "Add an item")
	b.choose("#add-item [name=project]", "site")
	b.enter("#add-item [name=title]", "Rework the start")
	b.follow("#column-open", "Rework the start")

	hold := builder.claim("item-1")
	builder.report(hold, messages.WorkFinal, "The tests pass.", repo.Commit(`echo '**bad**' > __init__.py`))
	b.sees("#verification pre", "<no> ok in __init__.py")
	b.click("#verification", "Diff")
	b.sees(".diff .good", "+**bad**")
	b.sees("#item header", "sent back")
	b.inspectCoop("item-sent-back")
	builder.report(hold, messages.WorkFinal, "Mended.", repo.Commit(`echo 'ok, now' > __init__.py; echo '# note' >> check.sh`))
	b.sees("#advice", "Accept this change")
	b.sees("#verification summary", "Earlier: failed")
	b.inspectCoop("item-protected")
	b.click("#verification", "Accept this change")
	b.sees("#history", "accepted the change")
	b.click("#decide", "Close it")
	b.click("#close-form", "Close it and land it")
	b.sees("#verification", "passed, landed")
	b.inspectCoop("item-landed")

	hold = builder.claim(addItem(t, node, messages.NewItem{Title: "Drop the word", Project: "site"}))
	b.visit(node.URL + hold.Item.Page())
	for i := range 3 {
		builder.report(hold, messages.WorkFinal, "Done.", repo.Commit(fmt.Sprintf("echo %d > __init__.py", i)))
		b.until(`document.querySelectorAll("#verification .tag.bad").length === %d`, i+1)
	}
	b.sees("#lead", "failed verification 3 times")
	b.click("#override", "Land it without")
	b.enter("#override [name=reason]", "The check is wrong.")
	b.sees("#verification", "overridden by the owner, landed")
	if landed := repo.Sh("git show main:__init__.py"); landed != "2" {
		t.Errorf("the branch holds %q", landed)
	}
}
