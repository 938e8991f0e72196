package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	commitsPerStore = 4
	// longestLanding is about how long git takes to move the branch, on a node under load.
	longestLanding = 80 * time.Millisecond
)

// project is the load's work on a git repository: one item at a time is reported, checked, closed and landed.
type project struct {
	repo    *gittest.Repo
	commits []messages.CommitID
	builder string
	session messages.EnrollmentID

	// done counts the items that the node has said are done, and closes the closes that it has acknowledged.
	done, closes atomic.Int32
	item         messages.ItemID
	hold         messages.Binding
	final        messages.WorkReport
	closed       bool
	// cutLandings counts the kills that left a landing started.
	cutLandings int
}

// addProject gives the builder its key before any kill, since the config names it.
func (l *load) addProject() {
	for number := range commitsPerStore {
		l.commits = append(l.commits, l.repo.Commit(fmt.Sprint("echo done > work-", number)))
	}
	l.serve()
	l.builder = nodetest.Call[struct{ Key string }](l.tb, l.owner, http.MethodPost, "/v1/keys", map[string]string{"name": "builder", "role": "worker"}).Key
	l.session = nodetest.Call[messages.Enrollment](l.tb, l.asBuilder(), http.MethodPost, "/v1/coop/enrollments", map[string]string{"session": "one"}).ID
	l.serving.kill()
}

func (l *load) asBuilder() *client.Client { return &client.Client{URL: l.owner.URL, Key: l.builder} }

func (l *load) allLanded() bool { return int(l.done.Load()) == len(l.commits) }

// build takes the present item one step further.
func (l *load) build() error {
	if l.allLanded() {
		return nil
	}
	item, err := post[messages.Item](l, l.owner, "/v1/coop/items", messages.NewItem{ID: fmt.Sprint("build-", l.done.Load()), Title: "Build", Project: "site"})
	switch {
	case err != nil:
	case item.State == messages.ItemDone:
		l.final, l.closed = messages.WorkReport{}, false
		l.done.Add(1)
	case l.final.ID == "":
		l.item = item.ID
		err = l.reportCommit()
	case !l.closed:
		err = l.closeItem()
	}
	return err
}

func (l *load) reportCommit() (err error) {
	l.hold, err = post[messages.Binding](l, l.asBuilder(), client.Path("/v1/coop/enrollments/%s/claim", l.session), map[string]any{"item_id": l.item})
	if err != nil {
		return err
	}
	l.final, err = post[messages.WorkReport](l, l.asBuilder(), client.Path("/v1/coop/items/%s/reports", l.item), messages.NewWorkReport{
		Binding: l.hold.ID, Generation: l.hold.Generation, Kind: messages.WorkFinal, Text: "The work is committed.", Commit: l.commits[l.done.Load()],
	})
	return err
}

// closeItem is refused until the check has passed.
func (l *load) closeItem() error {
	_, err := post[struct{}](l, l.owner, "/v1/coop/decisions", []messages.Decision{{
		Action: messages.ActionClose, Item: l.item, Binding: l.hold.ID, Generation: l.hold.Generation, Reason: "It passed.",
		Evidence: &messages.Evidence{
			Source: l.final.ID, Quote: l.final.Text,
			Checked: []messages.Checked{{Kind: messages.CheckedCommit, Ref: string(l.final.Commit), Result: "passed"}},
		},
	}})
	if err == nil {
		l.closed = true
		l.closes.Add(1)
	}
	return unlessStatus(err, http.StatusConflict)
}

// awaitLanding returns as the next one begins. A random moment would seldom fall within one.
func (l *load) awaitLanding(closesBefore int32) {
	nodetest.Eventually(l.tb, "a landing begins", func() bool { return l.closes.Load() > closesBefore || l.allLanded() })
}

// finishLanding wants a close that was acknowledged to end with the item done.
func (l *load) finishLanding() {
	nodetest.Eventually(l.tb, "the closed item has landed", func() bool {
		return !l.closed || nodetest.Call[messages.Item](l.tb, l.owner, http.MethodGet, client.Path("/v1/coop/items/%s", l.item), nil).State == messages.ItemDone
	})
}

func (l *load) auditLandings(r persistence.Reader, settled bool, seen tally) {
	merges := l.repo.Sh("git log --first-parent --merges --format=%P main")
	for number, commit := range l.commits {
		item, _ := persistence.First(persistence.ItemsByRequest.Scan(r, persistence.Under(messages.Owner, fmt.Sprint("build-", number))))
		passed := false
		for verification := range persistence.Verifications.Scan(r, persistence.Under(item.ID)) {
			passed = passed || verification.Result == messages.CheckPassed && verification.Landing != ""
		}
		switch landings, done := strings.Count(merges, string(commit)), item.State == messages.ItemDone; {
		case landings > 1, landings == 1 && !passed, landings == 0 && done, landings == 1 && settled && !done:
			l.tb.Errorf("%s is %s, and its commit landed %d times", item.ID, item.State, landings)
		case number < int(l.done.Load()) && !done:
			l.tb.Errorf("%s was done, and is now %q", item.ID, item.State)
		default:
			seen["landings"] += landings
		}
	}
	l.cutLandings += persistence.StartedLandings.Count(r, persistence.Range{})
	seen["kills in a landing"] = l.cutLandings
	if settled && l.repo.Sh("git status --porcelain") != "" {
		l.tb.Errorf("the owner's checkout is left changed: %s", l.repo.Sh("git status"))
	}
}
