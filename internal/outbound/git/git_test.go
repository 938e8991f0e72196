package git_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/confine"
	"github.com/pippa-runtime/pippa/internal/outbound/git"
	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/messages"
)

type site struct {
	*gittest.Repo
	t       *testing.T
	project messages.Project
	checker git.Checker
}

func newSite(t *testing.T) *site {
	t.Parallel()
	repo := gittest.New(t, "echo one > a; echo one > b; echo ignored > .gitignore")
	data := t.TempDir()
	return &site{
		Repo: repo, t: t, checker: git.Checker{DataDir: data, ConfigFile: filepath.Join(data, "pippa.yaml"), Env: []string{"PATH=" + os.Getenv("PATH")}},
		project: messages.Project{Name: "site", Repo: repo.Dir, Branch: "main", Check: "cat a; test ! -e bad", Timeout: messages.Duration(time.Minute)},
	}
}

func (s *site) check(commit messages.CommitID, want messages.CheckResult, saying string) messages.Finding {
	s.t.Helper()
	reply := s.checker.Check(s.t.Context(), messages.CheckRequest{Project: s.project, Commit: commit, Message: "--Land it"})
	if reply.Result != want || !strings.Contains(reply.Output, saying) {
		s.t.Fatalf("got %+v, want %s saying %q", reply, want, saying)
	}
	return reply.Finding
}

func (s *site) land(found messages.Finding) messages.LandReply {
	return git.Land(s.t.Context(), messages.LandRequest{Project: s.project, Tip: found.Tip, Merge: found.Merge})
}

func TestWhatPassesLandsOnce(t *testing.T) {
	s := newSite(t)
	first, second := s.Commit("echo two > a; git mv b ./'-c d'"), s.Commit("echo new > c")
	found, stale := s.check(first, messages.CheckPassed, "two"), s.check(second, messages.CheckPassed, "one")
	if !slices.Equal(found.Files, []string{"-c d", "a", "b"}) || !strings.Contains(found.Diff, "+two") || s.Sh("cat a") != "one" {
		t.Errorf("the check found %+v", found)
	}
	for range 2 {
		if reply := s.land(found); !reply.Landed || s.Sh("git rev-parse main") != string(found.Merge) || s.Sh("cat a; git status -s") != "two" {
			t.Errorf("landing gave %+v", reply)
		}
	}
	if reply := s.land(stale); reply != (messages.LandReply{}) {
		t.Errorf("a merge onto an old tip gave %+v", reply)
	}
	s.Sh("git checkout -q --detach")
	if !s.land(s.check(second, messages.CheckPassed, "two")).Landed || !s.land(found).Landed || s.Sh("git rev-list --first-parent --count main") != "3" {
		t.Errorf("the history is %s", s.Sh("git log --graph --oneline main"))
	}
}

func TestWhatIsWrongWithACommit(t *testing.T) {
	s := newSite(t)
	s.check(s.Commit("touch bad"), messages.CheckFailed, "exit status 1")
	s.check(messages.CommitID(s.Sh("git rev-parse main")), messages.CheckUnusable, "changes nothing")
	s.check(messages.CommitID(s.Sh("git commit-tree -m alone main^{tree}")), messages.CheckUnusable, "unrelated")
	for _, name := range []string{"--help", "main", strings.Repeat("a", 40), s.Sh("git rev-parse main:a")} {
		s.check(messages.CommitID(name), messages.CheckUnusable, "no such commit")
	}
	clash := s.Commit("echo theirs > a")
	s.Sh("echo ours > a; git commit -qam ours")
	if found := s.check(clash, messages.CheckConflict, "CONFLICT"); !slices.Equal(found.Files, []string{"a"}) || found.Merge != "" {
		t.Errorf("the conflict is %+v", found)
	}
	good := s.Commit("touch good")
	s.project.Check, s.project.Timeout = "sleep 600", messages.Duration(50*time.Millisecond)
	s.check(good, messages.CheckFailed, "timed out")

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if reply := s.checker.Check(stopped, messages.CheckRequest{Project: s.project, Commit: good}); reply.Obstacle == "" {
		t.Errorf("a check that was stopped gave %+v", reply)
	}
	s.project.Branch = "trunk"
	if reply := s.checker.Check(t.Context(), messages.CheckRequest{Project: s.project, Commit: good}); !strings.Contains(reply.Obstacle, "no branch trunk") {
		t.Errorf("a missing branch gave %+v", reply)
	}
}

func TestLandingLeavesUncommittedWorkAlone(t *testing.T) {
	s := newSite(t)
	found := s.check(s.Commit("echo two > a; touch new ignored; git add -f ignored"), messages.CheckPassed, "")
	s.Sh("git config merge.autoStash true")
	for _, mine := range []struct{ do, undo string }{
		{"echo mine > a", "git checkout -q a"},
		{"echo mine > a; git add a", "git reset -q --hard"},
		{"echo mine > new", "rm new"},
		{"echo mine > ignored", "rm ignored"},
		{"GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi --root", "git rebase --abort"},
	} {
		const look = "git rev-parse main; git status -s; git stash list; git diff HEAD; cat new ignored || true"
		s.Sh(mine.do)
		before := s.Sh(look)
		if reply := s.land(found); reply.Obstacle == "" || s.Sh(look) != before {
			t.Errorf("after %s, landing gave %+v and left %s", mine.do, reply, s.Sh(look))
		}
		s.Sh(mine.undo)
	}
	s.Sh("echo mine > b")
	if reply := s.land(found); !reply.Landed || s.Sh("cat a b") != "two\nmine" {
		t.Errorf("beside an unrelated change, landing gave %+v", reply)
	}
}

func TestNothingThatTheRepositoryConfiguresRuns(t *testing.T) {
	s := newSite(t)
	s.Sh("seq 9 > a; echo '* filter=x merge=x diff=x' > .gitattributes; git add .; git commit -qm attributes")
	commit := s.Commit("seq 0 9 > a")
	s.Sh(`seq 10 > a; git commit -qam more; git branch pippa/item-1-1
		printf '#!/bin/sh\necho "$0 $*" >> %s/.git/ran\n' "$PWD" > .git/note; chmod +x .git/note; mkdir -p .git/hooks
		for hook in post-merge post-checkout pre-merge-commit commit-msg reference-transaction post-index-change; do cp .git/note .git/hooks/$hook; done
		for key in filter.x.clean filter.x.smudge filter.x.process merge.x.driver diff.x.textconv diff.external core.fsmonitor gpg.program; do
			git config $key "$PWD/.git/note"
		done
		git config filter.x.required true; git config commit.gpgSign true; git config merge.verifySignatures true
		git config branch.main.mergeOptions '--squash'`)
	reply := s.land(s.check(commit, messages.CheckPassed, "0\n1"))
	err := git.Tidy(t.Context(), messages.Checkout{Repo: s.Dir, Branch: "pippa/item-1-1"})
	ran, _ := os.ReadFile(filepath.Join(s.Dir, ".git", "ran"))
	if !reply.Landed || err != nil || len(ran) > 0 {
		t.Errorf("landing gave %+v and %v, and ran %s", reply, err, ran)
	}
}

func TestTheCheckIsConfined(t *testing.T) {
	s := newSite(t)
	commit := s.Commit("touch good")
	s.checker.Env = append(s.checker.Env, "FORGE_TOKEN=hush", "PIPPA_DATA=hush", "COLOUR=green")
	s.project.Check = `! env | grep hush && echo $COLOUR && git log -1 && mkdir d && mv good d/ && touch "$TMPDIR/x"`
	s.check(commit, messages.CheckPassed, "green")
	if !confine.Available() {
		t.Skip("this system has no Landlock")
	}
	data := s.checker.DataDir
	s.Sh("echo hush > " + data + "/owner.key")
	for _, line := range []string{
		"cat " + data + "/owner.key", "ls " + data, "touch " + data + "/new", "rm " + data + "/owner.key",
		"ln -s " + data + " link; cat link/owner.key", "cat /proc/$PPID/environ > /dev/null",
		"echo two > " + s.Dir + "/a", "git -C " + s.Dir + " update-ref refs/heads/main " + string(commit),
	} {
		s.project.Check = line
		s.check(commit, messages.CheckFailed, "ermission denied")
	}
}

func TestTidyRemovesOnlyWhatAWorkerMade(t *testing.T) {
	s := newSite(t)
	left, owners := messages.Checkout{Repo: s.Dir, Branch: "pippa/item-1-1"}, messages.Checkout{Repo: s.Dir, Branch: "pippa/item-2-1"}
	s.Sh("git worktree add -qb pippa/item-1-1 ../pippa-item-1-1; touch ../pippa-item-1-1/half; git worktree add -qb pippa/item-2-1 ../mine")
	for range 2 {
		if err := git.Tidy(t.Context(), left); err != nil {
			t.Error(err)
		}
	}
	err := git.Tidy(t.Context(), owners)
	if kept := s.Sh("ls ..; git branch --format='%(refname:short)'"); err == nil || kept != "mine\nrepo\nmain\npippa/item-2-1" {
		t.Errorf("got %v, with %q left", err, kept)
	}
}

func TestANestedRepositoryMustBeASubmodule(t *testing.T) {
	s := newSite(t)
	const nest = "git clone -q ../repo ./-lib; git add --no-warn-embedded-repo ."
	s.check(s.Commit(nest), messages.CheckUnusable, `"-lib" is a git repository of its own`)
	s.check(s.Commit(nest+"; git config -f .gitmodules submodule.other.path other"), messages.CheckUnusable, "of its own")
	s.check(s.Commit(nest+"; git config -f .gitmodules -- submodule.lib.path -lib"), messages.CheckPassed, "")
}

func TestNothingThatTheCheckStartsOutlivesIt(t *testing.T) {
	s := newSite(t)
	left := filepath.Join(t.TempDir(), "left")
	if err := syscall.Mkfifo(left, 0o600); err != nil {
		t.Fatal(err)
	}
	held, err := os.OpenFile(left, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	// With job control the child gets a group of its own, as it does under timeout.
	s.project.Check = "exec 4> " + left + "; bash -c 'set -m; sleep 20 &'"
	s.check(s.Commit("touch good"), messages.CheckPassed, "")
	_ = held.SetReadDeadline(time.Now().Add(5 * time.Second))
	if _, err := held.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("a child of the check still holds the pipe: %v", err)
	}
}
