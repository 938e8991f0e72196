package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// press clicks with the mouse, once the page has stood still for long enough to be read.
func (b *tab) press(selector string) {
	b.t.Helper()
	b.until(`((e) => {
		const place = JSON.stringify(e.getBoundingClientRect());
		if (e.place !== place) Object.assign(e, {place, since: performance.now()});
		return performance.now() - e.since > 800;
	})(document.querySelector(%q))`, selector)
	at := evaluate[[]float64](b, `((r) => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())`, selector)
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

// pressAgainWhen repeats the next click, at its place, as soon as the condition holds. The page does it, so
// that a busy machine cannot make it late. window.again then has the label that was hit, and whether it fired.
func (b *tab) pressAgainWhen(condition string) {
	b.t.Helper()
	evaluate[bool](b, `addEventListener("click", ({clientX, clientY}) => new MutationObserver((_, observer) => {
		if (!(%s)) return;
		observer.disconnect();
		const hit = document.elementFromPoint(clientX, clientY);
		const fired = hit.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1, clientX, clientY}));
		window.again = hit.innerText + (fired ? " fired" : " held");
	}).observe(document.body, {subtree: true, childList: true}), {once: true}), true`, condition)
}

func touchLastWord(request modeltest.Request) modeltest.Reply {
	if request.Last().Role == "tool" {
		return modeltest.Reply{Text: "Finished."}
	}
	words := strings.Fields(request.LastUser())
	return modeltest.Call("shell", `{"command": "touch `+words[len(words)-1]+`"}`)
}

func TestASecondPressDoesNotApproveTheNextCall(t *testing.T) {
	t.Parallel()
	node, b := startWithModel(t, "shell: true\n", touchLastWord)
	for _, id := range []string{"master", "coop:chief:main"} {
		nodetest.Call[messages.Turn](t, node.Owner, "POST", "/v1/conversations/"+id+"/turns", map[string]string{"text": "Make " + id[:4] + ".ran"})
	}
	b.until(`document.querySelectorAll("#needs pre").length === 2`)
	b.pressAgainWhen(`document.querySelectorAll("#needs pre").length === 1`)
	b.press("#needs .primary")
	b.until(`window.again`)
	if again := evaluate[string](b, `window.again`); again != "Approve held" {
		t.Fatalf("the second press: %s", again)
	}
	ran := func(want int) func() bool {
		return func() bool {
			files, _ := filepath.Glob(filepath.Join(node.Settings().Workspace, "*.ran"))
			return len(files) == want
		}
	}
	nodetest.Eventually(t, "one call has run", ran(1))
	b.press("#needs .primary")
	nodetest.Eventually(t, "a press that was meant has run the other", ran(2))
}

func TestASecondTapLeavesTheNextCardAndTheFirstCanBeUndone(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	report(t, node, "One", "This?")
	report(t, node, "Two", "That?")
	b := openTab(t, node.NewSignInLink().URL)
	b.sees("#row-1 .standing", "still open")
	b.pressAgainWhen(`document.querySelectorAll("#needs .need").length === 1`)
	b.press(`#needs [aria-label="Acknowledge One"]`)
	b.until(`window.again`)
	if again := evaluate[string](b, `window.again`); again != "Acknowledge held" {
		t.Fatalf("the second press: %s", again)
	}
	b.until(`document.getElementById("needs").contains(document.activeElement)`)
	b.sees("#row-1 .standing", "acknowledged")
	b.sees("#row-2 .standing", "still open")
	b.inspect("undo")
	b.click("#bar", "Undo")
	b.sees("#row-1 .standing", "still open")
	b.until(`document.title.startsWith("(2) ")`)
}

func TestAPressIsNotRepeatedWhileThePageStillShowsTheOldState(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, `jobs: [{id: once, schedule: "@yearly", command: "true"}]`)
	l, b := openOverLink(t, node)
	b.visit(l.URL + "/jobs")
	l.suffer(func(w http.ResponseWriter, r *http.Request, node http.Handler) {
		if r.URL.Path == "/jobs" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		node.ServeHTTP(w, r)
	})
	evaluate[bool](b, `window.sent = 0, addEventListener("submit", () => sent++), true`)
	pressRunNow := func() int {
		b.until(`!document.querySelector("[aria-busy]")`)
		evaluate[bool](b, `delete document.querySelector("#start-once button").place`)
		b.press("#start-once button")
		return evaluate[int](b, `sent`)
	}
	if first, second := pressRunNow(), pressRunNow(); first != 1 || second != 1 {
		t.Fatalf("the presses had sent %d and then %d requests", first, second)
	}
	l.mend()
	b.sees("#job-once", "success ×1")
	if sent := pressRunNow(); sent != 2 {
		t.Errorf("after a press on the fresh page, %d requests were sent", sent)
	}
}

func TestTheKeyboardKeepsItsPlaceAndCanUndo(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	for _, name := range []string{"One", "Two", "Three"} {
		report(t, node, name, "This?")
	}
	b := openTab(t, node.NewSignInLink().URL)
	b.click(".chat", "Skip to the message box")
	b.until(`document.activeElement.matches(".composer textarea")`)
	b.click("#need-need-2", "Snooze")
	b.sees("#need-need-2", "2 hours")
	run(b, chromedp.KeyEvent("\x1b"))
	b.until(`!document.querySelector(".menu[open]")`)
	b.click("#need-need-2", "Acknowledge")
	b.until(`document.activeElement.id === "need-need-3"`)
	b.sees("#bar", "Undo")
	evaluate[bool](b, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "z", ctrlKey: true, bubbles: true}))`)
	b.sees("#need-need-2", "This?")
}

func TestTryingAgainAfterALostAnswerAddsOnce(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	item := nodetest.Call[messages.Item](t, node.Owner, "POST", "/v1/coop/items", messages.NewItem{Title: "Paint the shed"})
	link, b := openOverLink(t, node)
	b.visit(link.URL + item.ID.Page())
	link.suffer(loseAnswers)
	b.write("#reply [name=text]", "In green.")
	b.click("#reply", "Reply")
	b.sees("#reply [role=alert]", "Try again")
	link.mend()
	b.click("#reply", "Reply")
	b.until(`!document.querySelector("#reply [name=text]").value`)
	if replies := nodetest.Call[messages.ItemDetail](t, node.Owner, "GET", "/v1/coop/items/"+string(item.ID), nil).Replies; len(replies) != 1 {
		t.Errorf("there are %d replies", len(replies))
	}

	b.visit(link.URL + "/add-job")
	link.suffer(loseAnswers)
	b.write("[name=name]", "News")
	b.write("[name=schedule]", "@yearly")
	b.write("[name=command]", "true")
	b.click("#job-form", "Add the job")
	b.sees("#job-form [role=alert]", "Try again")
	link.mend()
	node.Restart()
	b.visit(link.URL + "/add-job")
	b.follow("#job-form", "Add the job")
	if jobs := nodetest.Items[view.JobInfo](t, node.Owner, "/v1/jobs"); len(jobs) != 1 {
		t.Errorf("there are %d jobs", len(jobs))
	}
}

func TestAnEditKeepsWhatChangedElsewhereAndShowsAClash(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	nodetest.Call[view.JobInfo](t, node.Owner, "POST", "/v1/jobs", map[string]string{"id": "a", "name": "Old", "schedule": "@yearly", "command": "true"})
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + "/jobs/a/edit")
	b.write("[name=name]", "Mine")
	before := nodetest.Call[view.JobInfo](t, node.Owner, "PATCH", "/v1/jobs/a", map[string]string{"name": "Theirs", "command": "false"})
	b.click("#job-form", "Save")
	b.sees(".field [role=alert]", "changed elsewhere, to “Theirs”")
	b.inspect("clash")
	b.follow("#job-form", "Save")
	after := nodetest.Call[view.JobInfo](t, node.Owner, "GET", "/v1/jobs/a", nil)
	if after.Name != "Mine" || after.Command != "false" || after.Notify != before.Notify {
		t.Errorf("the job is %+v", after.Job)
	}
}

func TestACommandIsShownAsTheShellGetsItAndAlwaysCanBeRevoked(t *testing.T) {
	t.Parallel()
	node, b := startWithModel(t, "shell: true\n", func(request modeltest.Request) modeltest.Reply {
		if request.Last().Role == "tool" {
			return modeltest.Reply{Text: "Finished."}
		}
		return modeltest.Call("shell", `{"command": "printf \"a\\n\" >> log &&\n  true # <b>\u202e"}`)
	})
	const shown = "printf \"a\\n\" >> log &&\n  true # <b>U+202E"
	b.enter(composer, "Once")
	b.sees(".turns pre", shown)
	b.sees(".turns", "run again without asking")
	b.inspect("approval")
	b.click(".turns", "Always")
	b.sees(".decision", "from now on")
	b.enter(composer, "Twice")
	b.sees(".decision", "ran under a lasting approval")
	b.follow(".decision", "Lasting approvals")
	b.sees("#approvals pre", shown)
	b.inspect("approvals")
	b.click("#approvals", "Revoke")
	b.sees("#approvals", "There are none")
	b.follow("nav", "Master Chief")
	b.enter(composer, "Thrice")
	b.click(".turns", "Decline")
	b.sees(".decision", "You declined")
	if log, err := os.ReadFile(filepath.Join(node.Settings().Workspace, "log")); string(log) != "a\na\n" {
		t.Errorf("the command wrote %q, %v", log, err)
	}
}

func TestADecisionBegunOnOneAttemptIsNotSentForTheNextUnread(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	item := nodetest.Call[messages.Item](t, node.Owner, "POST", "/v1/coop/items", messages.NewItem{Title: "Paint the shed"})
	worker := node.As(messages.Caller{Name: "painter", Role: messages.RoleWorker})
	for _, session := range []string{"one", "two"} {
		nodetest.Call[messages.Enrollment](t, worker, "POST", "/v1/coop/enrollments", map[string]string{"session": session})
	}
	nodetest.Call[messages.Binding](t, worker, "POST", "/v1/coop/enrollments/enrollment-1/claim", struct{}{})
	b := openTab(t, node.NewSignInLink().URL)
	b.visit(node.URL + item.ID.Page())
	b.click("#decide", "Abandon")
	const reason = "#abandon-form [name=reason]"
	b.write(reason, "Too slow.")
	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/coop/items/item-1/move", map[string]string{"to": "enrollment-2"})
	b.sees("#facts", "attempt 2")
	b.until(`document.activeElement.matches(%q)`, reason)
	b.holds(reason, "Too slow.")
	b.click("#abandon-form", "Abandon")
	b.sees("#abandon-form [role=alert]", "nothing was sent")
	b.click("#abandon-form", "Abandon")
	b.sees("#history", "Too slow.")
}
