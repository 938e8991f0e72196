package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// serveSite starts a node with one project, and returns it with that project's worker, who has a fresh home.
func serveSite(t *testing.T, repo *gittest.Repo, check string) (in, builder *install) {
	t.Helper()
	in = newInstall(t, fmt.Sprintf("coop: {projects: {site: {repo: %q, branch: main, check: %q, workers: [builder]}}}\n", repo.Dir, check)).serve()
	builder = in.asWorker("builder")
	builder.env = append(builder.env, "HOME="+t.TempDir(), "XDG_CACHE_HOME=")
	return in, builder
}

func (in *install) awaitCause(id string, cause messages.Cause) messages.ItemDetail {
	in.tb.Helper()
	return in.awaitItem(id, string(cause), func(item messages.ItemDetail) bool { return item.Obligation != nil && item.Obligation.Cause == cause })
}

// landOnceChecked closes the item as its owner, when the engine has passed it.
func (in *install) landOnceChecked(id, quote string) {
	in.tb.Helper()
	in.awaitCause(id, messages.CauseFinal)
	in.run("coop", "decide", "close", id, "--quote", quote, "--checked", "test:check:passed")
	in.awaitItem(id, "done", isDone)
}

func awaitOnlyMain(t *testing.T, repo *gittest.Repo, dir string) {
	t.Helper()
	nodetest.Eventually(t, "only main is left in "+dir, func() bool {
		return repo.Sh("cd "+dir+"; git for-each-ref --format='%(refname:short)' refs/heads; git worktree list | sed 1d") == "main"
	})
}

func TestEachHoldWorksInItsOwnWorktree(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t, "echo red > colour")
	repo.Sh("echo mine > draft")
	in, builder := serveSite(t, repo, "grep blue colour || { echo The shed must be blue.; exit 1; }")
	in.run("coop", "add", "--project", "site", "--", "--amend $(paint)")
	builder.start("coop", "work", "--", "sh", "-c", `task=$(cat); case $task in
*"Is it dry"*) ;;
*"must be blue"*) grep -q green colour && echo blue > colour ;;
*"Really paint"*) echo green > colour ;;
esac; echo "Painted on $(git branch --show-current), beside" *`)

	idle := in.awaitCause("item-1", messages.CauseBlocked)
	wantContains(t, idle.Reports[1].Text, "Painted on "+idle.Binding.Checkout.Branch+", beside colour\n", "changed nothing")
	in.run("coop", "reply", "item-1", "Really paint it.")
	in.awaitCause("item-1", messages.CauseFinal)
	in.run("coop", "return", "item-1", "Is it dry?")
	reports := in.awaitCause("item-1", messages.CauseBlocked).Reports
	wantContains(t, reports[len(reports)-1].Text, "changed nothing")
	in.run("coop", "reply", "item-1", "Then it is dry.")
	in.landOnceChecked("item-1", "Painted")

	item := runJSON[messages.ItemDetail](in, "coop", "show", "item-1")
	commit := string(item.Reports[len(item.Reports)-1].Commit)
	if got := repo.Sh("git merge-base --is-ancestor " + commit + " main; git log -1 --format='%an: %s' " + commit + "; cat colour draft"); got != "builder: --amend $(paint)\nblue\nmine" {
		t.Errorf("the repository holds %q", got)
	}
	awaitOnlyMain(t, repo, ".")
}

func TestAWorkerElsewherePushesItsBranch(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t, "echo red > colour")
	repo.Sh("git clone -q . ../clone; echo new > later; git add .; git commit -qm later")
	clone := filepath.Join(repo.Dir, "..", "clone")
	in, builder := serveSite(t, repo, "grep blue colour")
	in.run("coop", "add", "Paint", "--project", "site")
	wantContains(t, builder.fail("coop", "work", "--repo", clone+"-typo", "--", "true"), "--repo", "clone-typo")
	wantContains(t, builder.fail("coop", "work", "--repo", t.TempDir(), "--", "true"), "--repo", "origin")
	builder.start("coop", "work", "--repo", "Site="+clone, "--", "sh", "-c", `echo blue > colour; echo Painted beside * in "$(git rev-parse --git-common-dir)"`)

	final := in.awaitFinal("item-1", "Painted beside colour later")
	if pushed := repo.Sh("git rev-parse " + messages.HoldBranch("item-1", 1)); pushed != string(final.Commit) || !strings.HasSuffix(final.Text, "/clone/.git") {
		t.Errorf("%s was pushed for %+v", pushed, final)
	}
	in.landOnceChecked("item-1", "Painted")
	wantContains(t, repo.Sh("git show main:colour"), "blue")
	awaitOnlyMain(t, repo, ".")
	awaitOnlyMain(t, repo, "../clone")
}

func TestOnceSeesAnItemThroughItsCheck(t *testing.T) {
	t.Parallel()
	in, builder := serveSite(t, gittest.New(t, "echo red > colour"), "grep blue colour || { echo The shed must be blue.; exit 1; }")
	in.run("coop", "add", "Paint", "--project", "site")
	in.run("coop", "add", "Paint again", "--project", "site")
	once := []string{"coop", "work", "--once", "--", "sh", "-c", `case $(cat) in
*"must be blue"*"Read it"*) echo blue > colour ;;
*) echo green >> colour ;;
esac`}
	builder.run(once...)
	wantContains(t, in.run("coop", "list"), "you (check_failed)", "a worker of site")
	in.run("coop", "reply", "item-1", "Read it.")
	builder.run(once...)
	wantContains(t, in.run("coop", "list"), "a review (final)", "a worker of site")

	in.serving.terminate()
	in.write("pippa.yaml", "")
	wantContains(t, in.serve().findings(), "item-2 belongs to the project site, which the config lacks")
}

func TestAWorkerCommitsOnlyItsOwnWorkAndOnlyToItsBranch(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t, "echo red > colour")
	start, stale := repo.Sh("git rev-parse main"), repo.Commit("touch stale")
	repo.Sh("git checkout -q --detach; git branch " + messages.HoldBranch("item-1", 1) + " " + string(stale) + "; git init -q ../home")
	in, builder := serveSite(t, repo, "grep blue colour")
	builder.env = append(builder.env, "HOME="+filepath.Join(repo.Dir, "..", "home"))
	for n, mishap := range []string{
		"true", "git checkout -q main", "rm .git", "rm .git; git init -q",
		// The first run ends blocked, and the second finds its lock.
		`grep -q red colour && { echo green > colour; touch "$(git rev-parse --git-dir)/index.lock"; exit 1; }`,
	} {
		id := fmt.Sprint("item-", n+1)
		in.run("coop", "add", "Paint", "--project", "site")
		once := []string{"coop", "work", "--once", "--session", "one", "--", "sh", "-c", mishap + "; echo blue > colour"}
		builder.run(once...)
		if strings.Contains(mishap, "index.lock") {
			in.run("coop", "reply", id, "Go on.")
			builder.run(once...)
		}
		v := runJSON[messages.ItemDetail](in, "coop", "show", id).NewestVerification()
		if v == nil || !v.Passed() || len(v.Files) != 1 || repo.Sh("git rev-parse main; git -C ../home ls-files") != start {
			t.Fatalf("after %s:\n%s", mishap, in.run("coop", "show", id))
		}
		in.run("coop", "decide", "abandon", id)
		awaitOnlyMain(t, repo, ".")
	}
}

func TestTheAssistantGivesAnItemItsProjectAndPriority(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Call("coop", `{"action": "add", "title": "Paint", "project": "shed"}`),
		modeltest.Call("coop", `{"action": "add", "title": "Paint", "project": "site", "priority": "asap"}`),
		modeltest.Call("coop", `{"action": "add", "title": "Paint", "project": "Site", "priority": "urgent"}`),
		modeltest.Reply{Text: "It is added."},
	))
	in := newInstall(t, model.Config()+"coop: {projects: {site: {repo: site, check: make, workers: [builder]}}}\n").serve()
	in.run("say", "Have the site painted, urgently")
	wantContains(t, string(model.Requests()[3].Body), "coop.projects has site", "urgent, high, normal or low", "Added item-1")
	if item := runJSON[messages.ItemDetail](in, "coop", "show", "item-1"); item.Project != "site" || item.Priority != messages.PriorityUrgent {
		t.Errorf("the item is %+v", item)
	}
}
