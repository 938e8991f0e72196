package web_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// muffled drops what is written to it while silent is set, and reports no error.
type muffled struct {
	http.ResponseWriter
	silent *atomic.Bool
}

func (w muffled) Write(data []byte) (int, error) {
	if w.silent.Load() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func (w muffled) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func TestAStreamThatFallsSilentIsNoticedAndCaughtUpOn(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	link, b := openOverLink(t, node)
	var silent atomic.Bool
	link.suffer(func(w http.ResponseWriter, r *http.Request, node http.Handler) {
		if r.URL.Path == "/v1/events" {
			if silent.Load() {
				<-r.Context().Done()
				return
			}
			w, r.URL.RawQuery = muffled{w, &silent}, "heartbeat=1"
		}
		node.ServeHTTP(w, r)
	})
	b.visit(link.URL)
	// The wait for a heartbeat is the page's one long timer. Each beat must set it anew.
	evaluate[bool](b, `((real) => (window.beats = 0, window.setTimeout = (act, ms) => ms > 20000 ? (beats++, real(act, 3000)) : real(act, ms), true))(setTimeout.bind(window))`)
	b.until(`beats >= 2`)
	silent.Store(true)
	report(t, node, "Unheard", "Anyone?")
	b.sees("#connection", "may be out of date")
	silent.Store(false)
	b.sees("#needs", "Unheard")
	b.wantRowsOneThrough(1)
	b.until(`!document.getElementById("connection").textContent`)
}

func TestAPageFollowsTheConfigAndARemoval(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	b := openTab(t, node.NewSignInLink().URL)
	b.sees(".composer", "No model is set up")
	node.Configure(modeltest.New(t, modeltest.Say("Here.")).Config())
	b.until(`!document.querySelector(".composer").innerText.includes("No model")`)

	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/jobs", map[string]string{"id": "a", "schedule": "@yearly", "command": "true"})
	b.visit(node.URL + "/jobs/a")
	b.expectError("404")
	nodetest.Call[struct{}](t, node.Owner, "DELETE", "/v1/jobs/a", nil)
	b.sees("main", "removed")
	b.until(`!document.querySelector("main").innerText.includes("Run now")`)
}

func TestTheSidekickHidesItsEnvelopeAndSaysWhatWasRefused(t *testing.T) {
	t.Parallel()
	const said = "I have closed it.\n```json\n[COOP_DECISIONS][{\"action\": \"close\"}][/COOP_DECISIONS]\n```"
	node, b := startWithModel(t, "", modeltest.InOrder(modeltest.Reply{Text: said, Hang: true}, modeltest.Reply{Text: said}, modeltest.Reply{Text: said}))
	b.visit(node.URL + messages.CoopChief.Page())
	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/coop/items", messages.NewItem{Title: "Paint the shed"})
	worker := node.As(messages.Caller{Name: "painter", Role: messages.RoleWorker})
	nodetest.Call[messages.Enrollment](t, worker, "POST", "/v1/coop/enrollments", map[string]string{"session": "one"})
	hold := nodetest.Call[messages.Binding](t, worker, "POST", "/v1/coop/enrollments/enrollment-1/claim", struct{}{})
	nodetest.Call[messages.WorkReport](t, worker, "POST", "/v1/coop/items/item-1/reports",
		messages.NewWorkReport{Binding: hold.ID, Generation: 1, Kind: messages.WorkFinal, Text: "Painted."})
	nodetest.Call[struct{}](t, node.Owner, "PUT", "/v1/coop/chief", nil)
	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/coop/review", struct{}{})
	b.until(`document.querySelector(".draft").innerText.trim() === "I have closed it."`)
	b.click(".turns", "Stop")
	b.sees(".callout", "Stopped.")
	nodetest.Eventually(t, "the stopped review has ended", func() bool {
		return !nodetest.Items[messages.Review](t, node.Owner, "/v1/coop/runs")[0].State.Live()
	})
	nodetest.Call[struct{}](t, node.Owner, "POST", "/v1/coop/review", struct{}{})
	b.sees("#row-2 .standing", "None of this was done")
	b.sees("#row-4 .standing", "None of this was done: decision 1")
	b.inspect("refused")
}

func TestALongAnswerStaysFormattedAndWhole(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for i := range 400 {
		fmt.Fprintf(&long, "**Part %d** takes 5~10 minutes or 20~30, 한글 😀.\n\n```\nfirst\n\nsecond, in the same block\n```\n\n", i)
	}
	long.WriteString("*The end.*")
	_, b := startWithModel(t, "", modeltest.InOrder(
		modeltest.Reply{Text: long.String(), ChunkRunes: 97, Hang: true}, modeltest.Reply{Text: long.String(), ChunkRunes: 5000}))
	whole := func(scope string) {
		b.sees(scope+" em", "The end.")
		if got := evaluate[string](b, `["strong", "pre", "del"].map((name) => document.querySelectorAll(%q + " " + name).length).join()`, scope); got != "400,400,0" {
			t.Errorf("%s has %s headings, blocks and struck texts", scope, got)
		}
	}
	b.enter(composer, "Stream it")
	whole(".draft")
	b.click(".turns", "Stop")
	b.sees(".callout", "Stopped.")
	b.enter(composer, "Say it")
	whole("#row-4")
}

func TestThePagesCanBeInstalled(t *testing.T) {
	t.Parallel()
	b := openTab(t, nodetest.Start(t, "").NewSignInLink().URL)
	run(b, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		found, err := chromedp.Call(ctx, page.GetInstallabilityErrors, cdp.Empty{})
		for _, problem := range found.InstallabilityErrors {
			t.Error(problem.ErrorID)
		}
		return err
	}))
}
