package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// gitTries allows for the locks that other workers and the engine take in the same repository.
const gitTries = 3

// worktree is where the command works on one hold of a project's item.
type worktree struct {
	messages.Checkout
	dir    string
	worker messages.Sender
	// remote is set if Repo is a clone, whose origin is the project's repository.
	remote bool
	// tip is the commit of the project's branch that the work builds on.
	tip string
	// start is the commit that this run of the command began on.
	start string
	// first is set for the hold's first run.
	first bool
	// link is what its .git file held when this run began.
	link []byte
}

// git runs with the user's own config and credentials, as the command does.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	program := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	program.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	// Unlike a kill, this lets git remove its locks.
	program.Cancel = func() error { return program.Process.Signal(syscall.SIGTERM) }
	program.WaitDelay = stopTimeout
	var stderr bytes.Buffer
	program.Stderr = &stderr
	output, err := program.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %s (%w)", strings.Join(args, " "), strings.TrimSpace(stderr.String()), err)
	}
	return strings.TrimSpace(string(output)), err
}

// write runs a git command that makes a commit, under the worker's name.
func (w *worktree) write(ctx context.Context, args ...string) error {
	_, err := git(ctx, w.dir, append([]string{
		"-c", "user.name=" + string(w.worker), "-c", "user.email=" + string(w.worker) + "@localhost",
		"-c", "commit.gpgSign=false", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
	return err
}

// checkClones keeps a mistyped --repo from blocking the items that the worker would claim.
func (l *Loop) checkClones(ctx context.Context) error {
	for _, clone := range l.Clones {
		if _, err := git(ctx, clone, "remote", "get-url", "origin"); err != nil {
			return fmt.Errorf("--repo %s must be a clone whose origin is the project's repository: %w", clone, err)
		}
	}
	return nil
}

func (l *Loop) worktreesDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "pippa", "worktrees", l.worktrees), err
}

// openWorktree makes the hold's worktree or finds it again, and brings the project's tip into it.
func (l *Loop) openWorktree(ctx context.Context, binding messages.Binding, first bool) (*worktree, error) {
	parent, err := l.worktreesDir()
	if err != nil {
		return nil, err
	}
	w := &worktree{Checkout: *binding.Checkout, dir: filepath.Join(parent, binding.Checkout.WorktreeName()), worker: binding.Worker, first: first}
	clone := cmp.Or(l.Clones[w.Project], l.Clones[""])
	w.Repo, w.remote = cmp.Or(clone, w.Repo), clone != ""
	if _, err := os.Stat(w.Repo); err != nil {
		return nil, fmt.Errorf("%w; on another machine, give --repo a clone of the project %s", err, w.Project)
	}
	for try := 1; ; try++ {
		err := w.open(ctx)
		if err == nil {
			w.start, err = git(ctx, w.dir, "rev-parse", "--verify", "HEAD")
		}
		if err == nil || try == gitTries || ctx.Err() != nil {
			return w, err
		}
		time.Sleep(retryPause)
		w.unlock()
	}
}

func (w *worktree) linkFile() string { return filepath.Join(w.dir, ".git") }

// unlock removes the lock of a git that was killed. Only this session works in the worktree.
func (w *worktree) unlock() {
	if gitDir, linked := strings.CutPrefix(strings.TrimSpace(string(w.link)), "gitdir: "); linked {
		_ = os.Remove(filepath.Join(gitDir, "index.lock"))
	}
}

// relink puts back a .git file that the command removed or replaced. Without it, git would work on whatever repository is above the directory.
func (w *worktree) relink() error {
	if now, _ := os.ReadFile(w.linkFile()); bytes.Equal(now, w.link) {
		return nil
	}
	return errors.Join(os.RemoveAll(w.linkFile()), os.WriteFile(w.linkFile(), w.link, 0o600))
}

// returnToBranch keeps the files and commits as they are. The command may have checked out another branch, even the project's own, which must get no commit from here.
func (w *worktree) returnToBranch(ctx context.Context) error {
	own := "refs/heads/" + w.Branch
	if on, _ := git(ctx, w.dir, "symbolic-ref", "--quiet", "HEAD"); on == own {
		return nil
	}
	if _, err := git(ctx, w.dir, "update-ref", own, "HEAD"); err != nil {
		return err
	}
	_, err := git(ctx, w.dir, "symbolic-ref", "HEAD", own)
	return err
}

func (w *worktree) open(ctx context.Context) error {
	base := "refs/heads/" + w.Base
	if w.remote {
		fetched := "refs/remotes/origin/" + w.Base
		if _, err := git(ctx, w.Repo, "fetch", "--quiet", "origin", "+"+base+":"+fetched); err != nil {
			return err
		}
		base = fetched
	}
	var err error
	w.tip, err = git(ctx, w.Repo, "rev-parse", "--verify", base)
	if err != nil {
		return fmt.Errorf("cannot find the branch %s in %s: %w", w.Base, w.Repo, err)
	}
	w.link, err = os.ReadFile(w.linkFile())
	if err != nil {
		if err := w.add(ctx); err != nil {
			return err
		}
	}
	// A run that was blocked or interrupted may have left work.
	unresolved, err := w.commit(ctx, "Keep unfinished work")
	if err != nil || unresolved != "" {
		return err
	}
	err = w.write(ctx, "merge", "--quiet", "--ff", "--no-edit", "--message", "Merge "+w.Base, w.tip)
	if w.merging(ctx) {
		// The conflict is the command's to resolve.
		return nil
	}
	return err
}

func (w *worktree) add(ctx context.Context) error {
	// Before the first run, a branch of this name is one that an earlier data directory left.
	if _, err := git(ctx, w.Repo, "rev-parse", "--verify", "refs/heads/"+w.Branch); err != nil || w.first {
		if _, err := git(ctx, w.Repo, "update-ref", "refs/heads/"+w.Branch, w.tip); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(w.dir); err != nil {
		return err
	}
	// Without --force, git refuses a directory that it still lists after somebody has deleted it.
	_, err := git(ctx, w.Repo, "worktree", "add", "--quiet", "--force", "--", w.dir, w.Branch)
	if err != nil {
		return err
	}
	w.link, err = os.ReadFile(w.linkFile())
	return err
}

func (w *worktree) merging(ctx context.Context) bool {
	_, err := git(ctx, w.dir, "rev-parse", "--verify", "MERGE_HEAD")
	return err == nil
}

// commit commits all that is in the worktree, unless a merge's conflict markers are still there. Then it lists their files.
func (w *worktree) commit(ctx context.Context, message string) (unresolved string, err error) {
	if err := w.returnToBranch(ctx); err != nil {
		return "", err
	}
	if _, err := git(ctx, w.dir, "add", "--all"); err != nil {
		return "", err
	}
	if w.merging(ctx) {
		unresolved, err := git(ctx, w.dir, "diff", "--cached", "--name-only", "-G^<<<<<<< ", "MERGE_HEAD", "--")
		if err != nil || unresolved != "" {
			return unresolved, err
		}
	} else {
		staged, err := git(ctx, w.dir, "diff", "--cached", "--name-only")
		if err != nil || staged == "" {
			return "", err
		}
	}
	return "", w.write(ctx, "commit", "--quiet", "--message", strings.ReplaceAll(message, "\x00", ""))
}

// deliver commits what the command left, and names the commit in its final report.
func (w *worktree) deliver(ctx context.Context, item messages.ItemDetail, final messages.NewWorkReport) (messages.NewWorkReport, error) {
	unresolved, err := w.commit(ctx, item.Title)
	if err != nil {
		return final, err
	}
	if unresolved != "" {
		// The commit from before the merge is reported, so the engine finds the conflict again and counts it.
		final.Text += "\n\n(Conflict markers are left in these files, so this run was not committed.)\n" + unresolved
	}
	head, err := git(ctx, w.dir, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return final, err
	}
	changed, err := git(ctx, w.dir, "diff", "--name-only", w.tip+"..."+head, "--")
	if err != nil {
		return final, err
	}
	if changed == "" || head == w.start && justReturned(item) {
		final.Kind, final.Text = messages.WorkBlocked, final.Text+"\n\n(The command exited 0 and changed nothing, so it has not finished.)"
		return final, nil
	}
	final.Commit = messages.CommitID(head)
	if w.remote {
		// The branch is this hold's alone, and the command may have amended what an earlier run pushed.
		_, err = git(ctx, w.Repo, "push", "--quiet", "origin", "+"+head+":refs/heads/"+w.Branch)
	}
	return final, err
}

// justReturned reports whether the owner has sent the work back, and no run has ended since.
func justReturned(item messages.ItemDetail) bool {
	for _, report := range slices.Backward(item.Reports) {
		if report.Kind != messages.WorkProgress {
			return report.Kind == messages.WorkFinal && item.Binding.Reworking && item.Envelope.Returned != ""
		}
	}
	return false
}
