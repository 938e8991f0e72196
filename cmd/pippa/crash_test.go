package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

var (
	crashRounds = flag.Int("crash.rounds", 6, "how many times TestKillNine kills the node")
	crashSeed   = flag.Uint64("crash.seed", 1, "picks the moments of the kills")
)

const (
	// roundsPerStore bounds what each round's audit has to read.
	roundsPerStore = 10
	longestLoad    = 200 * time.Millisecond
)

func TestKillNine(t *testing.T) {
	t.Parallel()
	random, total := rand.New(rand.NewPCG(*crashSeed, 0)), tally{}
	for done := 0; done < *crashRounds; done += roundsPerStore {
		sound := t.Run(fmt.Sprint("from round ", done+1), func(t *testing.T) {
			load := newLoad(t)
			load.addProject()
			for range min(roundsPerStore, *crashRounds-done) {
				load.killOnce(random)
				load.audit(false)
			}
			load.settle()
			total.add(load.audit(true))
		})
		if !sound {
			return
		}
	}
	t.Logf("%d kills, seed %d: %v", *crashRounds, *crashSeed, total)
}

// killOnce waits on the clock because the moment of the kill is the test's input.
func (l *load) killOnce(random *rand.Rand) {
	if l.startUp > 0 && random.IntN(8) == 0 {
		starting := l.start("serve", "--listen", "127.0.0.1:0")
		<-time.After(time.Duration(random.Int64N(int64(l.startUp))))
		starting.kill()
		return
	}
	began := time.Now()
	l.serve()
	l.startUp = time.Since(began)
	closes, longest := l.closes.Load(), longestLoad
	wait := l.begin()
	// Every store sees one kill in a landing, and most see more.
	if !l.allLanded() && (closes == 0 || random.IntN(10) == 0) {
		l.awaitLanding(closes)
		longest = longestLanding
	}
	<-time.After(time.Duration(random.Int64N(int64(longest))))
	if l.serving.ended() {
		l.tb.Fatalf("the node ended by itself: %s", l.serving.stderr.String())
	}
	l.serving.kill()
	wait()
}

// settle runs the node without faults until nothing is left to do, then stops it.
func (l *load) settle() {
	l.serve()
	// One of each, so that no audit passes for want of anything to look at.
	for _, step := range l.steps() {
		if err := step(); err != nil {
			l.tb.Fatal(err)
		}
	}
	nodetest.Eventually(l.tb, "a command has run", func() bool { return len(l.executed()) > 0 })
	l.finishLanding()
	l.changeOnceMore()
	for _, job := range loadJobs {
		nodetest.Call[struct{}](l.tb, l.owner, http.MethodPatch, "/v1/jobs/"+job, map[string]bool{"paused": true})
	}
	l.endSilence()
	nodetest.Eventually(l.tb, "all work has ended", func() bool {
		nodetest.Call[struct{}](l.tb, l.owner, http.MethodPost, "/v1/outbox/retry", nil)
		status := nodetest.Call[api.Status](l.tb, l.owner, http.MethodGet, "/v1/status", nil)
		live := slices.ContainsFunc(nodetest.Items[messages.Review](l.tb, l.owner, "/v1/coop/runs?limit=1000"),
			func(review messages.Review) bool { return review.State.Live() })
		return status.LiveTurns+status.Jobs.Running+status.Unsent+l.triggersWaiting() == 0 && !live
	})
	if status := l.serving.terminate(); status != 0 {
		l.tb.Fatalf("the node exited with %d: %s", status, l.serving.stderr.String())
	}
}

func TestAFullDiskStopsTheNodeAndLosesNothing(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam")
	// The store's log reaches this limit on a file's size after a few reports.
	limited := in.command("serve", "--listen", "127.0.0.1:0")
	limited.Path, limited.Args = "/bin/sh", slices.Concat([]string{"sh", "-c", `ulimit -f 400 && exec "$@"`, "sh"}, limited.Args)
	serving := startProcess(t, limited)
	nodetest.Eventually(t, "the node is ready", func() bool {
		in.owner, _ = client.Find(in.dir, client.Client{})
		return in.owner != nil || serving.ended()
	})
	acknowledged := 0
	for ; in.owner != nil && acknowledged < 1000; acknowledged++ {
		report := reportCmd{Name: fmt.Sprint("r", acknowledged), Status: messages.Question, Summary: "?", Body: strings.Repeat("x", 20_000)}
		if _, err := client.Post[messages.Posted](t.Context(), in.owner, "/v1/reports", report); err != nil {
			break
		}
	}
	if status := serving.wait(); status != 1 || acknowledged == 0 || strings.Contains(serving.stderr.String(), "goroutine") {
		t.Fatalf("exit status %d after %d reports: %s", status, acknowledged, serving.stderr.String())
	}
	wantContains(t, serving.stderr.String(), "free some space")
	wantContains(t, in.run("verify"), "sound")

	needs := nodetest.Items[messages.Need](t, in.serve().owner, "/v1/attention?limit=1000")
	if len(needs) < acknowledged {
		t.Errorf("%d reports were acknowledged, and %d are there", acknowledged, len(needs))
	}
	wantContains(t, in.run("report", "--name", "after", "--status", "question", "--summary", "?"), "Told")
}

// inspect reads the store that a kill left, without changing it.
func (in *install) inspect(read func(persistence.Reader)) {
	in.tb.Helper()
	err := readStore(filepath.Join(in.dir, node.StoreDir), func(store *persistence.Store) error {
		for _, problem := range verify.Store(store) {
			in.tb.Error(problem)
		}
		read(store)
		return nil
	})
	if err != nil {
		in.tb.Fatal(err)
	}
}
