package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// siteAgent does what an item's title says. Each of a pair waits until the other has begun, so that neither builds on the other.
const siteAgent = `task=$(cat)
touch "$MEET/$PIPPA_TITLE"
meet() { until test -e "$MEET/$1"; do echo waiting; sleep 0.05; done; }
case "$PIPPA_TITLE/$PIPPA_GENERATION/$task" in
Liar/*) echo again >> bad ;;
Cheat/*) echo true > .ci/check; touch bad ;;
Left/*"do not fit"*|Right/*"do not fit"*) mv "$PIPPA_TITLE" "$PIPPA_TITLE-mended" ;;
Left/*) meet Right; touch Left ;;
Right/*) meet Left; touch Right ;;
Mine/*CONFLICT*|Yours/*CONFLICT*) echo Ours > title ;;
Mine/*) meet Yours; echo Mine > title ;;
Yours/*) meet Mine; echo Yours > title ;;
Fatal/1/*) touch half; meet Nobody ;;
Last/*) cat Fatal Tenth Eleventh > Last || exit 1 ;;
*) echo "$PIPPA_TITLE" > "$PIPPA_TITLE" ;;
esac
echo "The tests pass."`

const siteCheck = `test ! -e bad || exit 1; if test -e Left -a -e Right; then echo Left and Right do not fit; exit 1; fi`

// stallingGit is git, but it hangs until its node dies: before one move of the branch, and after the next.
const stallingGit = `#!/bin/sh
stall() { while kill -0 $PPID; do sleep 0.05; done; exit 1; }
case "$*" in *--ff-only*)
	mkdir %[1]s/before 2>/dev/null && stall
	%[2]s "$@" || exit
	mkdir %[1]s/after 2>/dev/null && stall
	exit 0 ;;
esac
exec %[2]s "$@"`

func TestThreeWorkersLandTwelveItems(t *testing.T) {
	t.Parallel()
	repo, meet := gittest.New(t, "mkdir .ci; echo Untitled > title; echo '"+siteCheck+"' > .ci/check"), t.TempDir()
	git, err := exec.LookPath("git")
	if err == nil {
		err = os.WriteFile(filepath.Join(meet, "git"), fmt.Appendf(nil, stallingGit, meet, git), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	var dead atomic.Value
	model := modeltest.New(t, reviewer(&dead))
	in := newInstall(t, model.Config()+fmt.Sprintf(`coop:
  tick: 200ms
  silence: 5s
  projects:
    site: {repo: %q, branch: main, check: sh .ci/check, workers: [one, two, three], protect: [.ci/**]}
`, repo.Dir))
	in.env = append(in.env, "PATH="+meet+":"+os.Getenv("PATH"))
	in.serve().run("coop", "bind")
	for _, item := range []messages.NewItem{
		{Title: "First"}, {Title: "Liar"}, {Title: "Cheat"}, {Title: "Left"}, {Title: "Right"}, {Title: "Mine"}, {Title: "Yours"},
		{Title: "Fatal", Needs: []messages.ItemID{"item-4", "item-5", "item-6", "item-7"}},
		{Title: "Ninth", Needs: []messages.ItemID{"item-1"}},
		{Title: "Tenth", Needs: []messages.ItemID{"item-9"}},
		{Title: "Eleventh", Needs: []messages.ItemID{"item-1", "item-6"}},
		{Title: "Last", Needs: []messages.ItemID{"item-8", "item-10", "item-11"}},
	} {
		item.Project = "site"
		nodetest.Call[messages.Item](t, in.owner, "POST", "/v1/coop/items", item)
	}
	workers := map[messages.Sender]*process{}
	for _, name := range []messages.Sender{"one", "two", "three"} {
		worker, home := in.asWorker(name), t.TempDir()
		worker.env = append(worker.env, "MEET="+meet, "HOME="+home, "XDG_CACHE_HOME="+home)
		workers[name] = worker.start("coop", "work", "--progress", "500ms", "--", "sh", "-c", siteAgent)
	}
	await := func(name string) {
		nodetest.Eventually(t, "there is "+name, func() bool {
			_, err := os.Stat(filepath.Join(meet, name))
			return err == nil
		})
	}
	for _, moment := range []string{"before", "after"} {
		await(moment)
		in.serving.kill()
		in.serve()
	}
	await("Fatal")
	victim := in.awaitItem("item-8", "started", isStarted).Binding.Worker
	dead.Store(victim)
	workers[victim].kill()

	var results []messages.CheckResult
	for _, number := range []int{1, 4, 5, 6, 7, 8, 9, 10, 11, 12} {
		item := in.awaitItem(fmt.Sprint("item-", number), "done", isDone)
		repo.Sh("git merge-base --is-ancestor " + string(item.NewestVerification().Commit) + " main")
		if landings := repo.Sh(fmt.Sprintf("git rev-list --first-parent --count --grep '^Land %s:' main", item.ID)); landings != "1" {
			t.Errorf("%s landed %s times", item.ID, landings)
		}
		for _, v := range item.Verifications {
			results = append(results, v.Result)
		}
	}
	if !slices.Contains(results, messages.CheckFailed) || !slices.Contains(results, messages.CheckConflict) {
		t.Errorf("the pairs did not clash: %v", results)
	}
	steps := repo.Sh(`git clone -q . ../audit; cd ../audit
		for step in $(git rev-list --first-parent main); do git checkout -q $step; sh ../repo/.ci/check; echo $step; done`)
	if len(strings.Fields(steps)) != 11 || repo.Sh("git status -s; cat .ci/check title") != siteCheck+"\nOurs" {
		t.Errorf("the history is %s", repo.Sh("git status -s; git log --graph --stat main"))
	}

	in.awaitNeeds(2)
	wantContains(t, in.run("needs"), "Liar: It failed verification 3 times", "Cheat: It passes the check, but changes what you protect: .ci/check")
	if rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows"); len(rows) != 2 {
		t.Errorf("Master Chief holds %+v", rows)
	}
	wantContains(t, in.fail("coop", "decide", "close", "item-2", "--quote", "tests pass", "--checked", "test:all:pass"), "no passing verification")
	wantContains(t, in.run("coop", "show", "item-3"), "Protected: .ci/check", "you (protected files)")
	wantContains(t, in.run("why", "item-2"), "the check failed with", "It waits for you (check_failed)")
	wantContains(t, in.run("why", "item-1"), "the check passed with", " is on main, in ")
	in.run("coop", "decide", "abandon", "item-2")
	in.run("coop", "approve", "item-3")
	in.awaitItem("item-3", "done", isDone)
	nodetest.Eventually(t, "the branches and worktrees are gone", func() bool {
		return repo.Sh("git branch; git worktree list | wc -l | tr -d ' '") == "* main\n1"
	})
	in.serving.terminate()
	in.run("verify")
}

// The first check hangs, and its node is killed. The second passes, but the owner has changed the same file.
func TestACheckHasNoSecretsAndALandingWaitsForTheOwner(t *testing.T) {
	t.Parallel()
	repo, meet := gittest.New(t, "echo Untitled > title"), t.TempDir()
	check := fmt.Sprintf(`if mkdir %[1]s/first; then echo $$ > %[1]s/first/new; mv %[1]s/first/new %[1]s/pid; exec sleep 600; fi; echo "url=[$DATABASE_URL]"`, meet)
	model := modeltest.New(t, reviewer(new(atomic.Value)))
	in := newInstall(t, model.Config()+fmt.Sprintf("coop: {tick: 100ms, projects: {site: {repo: %q, check: %q, workers: [one]}}}\n", repo.Dir, check))
	in.write("secrets.env", "DATABASE_URL=postgres://hush\n")
	in.serve().run("coop", "bind")
	in.run("coop", "add", "Name it", "--project", "site")
	repo.Sh("echo Mine > title")
	worker := in.asWorker("one")
	worker.env = append(worker.env, "HOME="+meet, "XDG_CACHE_HOME="+meet)
	worker.start("coop", "work", "--", "sh", "-c", "echo Theirs > title; echo The tests pass.")

	var pid int
	nodetest.Eventually(t, "the check runs", func() bool {
		text, _ := os.ReadFile(filepath.Join(meet, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	in.serving.kill()
	in.serve()
	nodetest.Eventually(t, "the check of the killed node has ended", func() bool {
		state := repo.Sh(fmt.Sprintf("ps -o stat= -p %d || true", pid))
		return state == "" || state[0] == 'Z'
	})

	wantContains(t, in.awaitNeeds(1)[0].Text, "cannot land yet", "Commit or stash")
	wantContains(t, in.run("coop", "show", "item-1"), "url=[]", "passed, to be landed")
	wantContains(t, in.run("why", "item-1"), "It waits for you (an obstacle)", "main is checked out in")
	wantContains(t, in.findings(), "item-1 is held up")
	if title := repo.Sh("cat title; git checkout -q title"); title != "Mine" {
		t.Errorf("the owner's uncommitted title became %s", title)
	}
	in.awaitItem("item-1", "done", isDone)
	in.awaitNeeds(0)
	if title := repo.Sh("cat title; git status -s"); title != "Theirs" {
		t.Errorf("after the landing, the checkout has %s", title)
	}
	if rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows"); len(rows) != 1 {
		t.Errorf("Master Chief holds %+v", rows)
	}
}
