package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// An editor, or the git of a node that was just killed, holds a lock only for a moment.
const (
	lockTries = 10
	lockPause = 200 * time.Millisecond
)

// Land moves the branch from the tip to the merge, unless it holds the merge already.
func Land(ctx context.Context, request messages.LandRequest) messages.LandReply {
	// Stopping git halfway would leave the owner's checkout half changed.
	ctx = context.WithoutCancel(ctx)
	var failure error
	for try := 0; ; try++ {
		// Only the branch itself says whether an attempt worked.
		landed, moved, err := standing(ctx, request)
		switch {
		case err != nil:
			return messages.LandReply{Obstacle: err.Error()}
		case landed || moved:
			return messages.LandReply{Landed: landed}
		case try == lockTries, failure != nil && !strings.Contains(failure.Error(), ".lock': File exists"):
			return messages.LandReply{Obstacle: failure.Error()}
		case try > 0:
			time.Sleep(lockPause)
		}
		failure = advance(ctx, request)
		if failure == nil {
			failure = errors.New("git did not move the branch")
		}
	}
}

// standing counts a merge that git has pruned as a moved tip, since both call for a new merge.
func standing(ctx context.Context, request messages.LandRequest) (landed, moved bool, err error) {
	repo := place{dir: request.Project.Repo}
	tip, err := Tip(ctx, request.Project)
	if err != nil {
		return false, false, err
	}
	present, err := repo.hasCommit(ctx, request.Merge)
	if !present {
		return false, true, err
	}
	landed, err = repo.ask(ctx, "merge-base", "--is-ancestor", string(request.Merge), string(tip))
	return landed, tip != request.Tip, err
}

func advance(ctx context.Context, request messages.LandRequest) error {
	repo, branch := place{dir: request.Project.Repo}, request.Project.Branch
	if err := checkNoRebase(ctx, repo, branch); err != nil {
		return err
	}
	checkouts, err := repo.worktreesOn(ctx, branch)
	switch {
	case err != nil:
		return err
	case len(checkouts) > 1:
		return fmt.Errorf("%s is checked out in %d places", branch, len(checkouts))
	case len(checkouts) == 1:
		return fastForward(ctx, checkouts[0], request)
	}
	_, err = repo.run(ctx, "update-ref", "-m", "pippa: land", ref(branch), string(request.Merge), string(request.Tip))
	return err
}

// checkNoRebase is needed because git lists a branch that is being rebased as checked out nowhere.
func checkNoRebase(ctx context.Context, repo place, branch string) error {
	gitDir, err := repo.gitDir(ctx)
	if err != nil {
		return err
	}
	dirs := []string{gitDir}
	linked, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(gitDir, "worktrees", entry.Name()))
	}
	for _, dir := range dirs {
		for _, kind := range []string{"rebase-merge", "rebase-apply"} {
			name, _ := os.ReadFile(filepath.Join(dir, kind, "head-name"))
			if strings.TrimSpace(string(name)) == ref(branch) {
				return fmt.Errorf("%s is being rebased", branch)
			}
		}
	}
	return nil
}

// fastForward relies on git, which changes nothing if it would overwrite a file that is changed, untracked or ignored.
func fastForward(ctx context.Context, dir string, request messages.LandRequest) error {
	checkout := place{dir: dir, env: []string{"GIT_WORK_TREE=" + dir, "GIT_REFLOG_ACTION=pippa: land"}}
	filters, err := checkout.run(ctx, "config", "--null", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !saidNo(err) {
		return err
	}
	for key := range strings.SplitSeq(filters, "\x00") {
		if key != "" {
			checkout.settings = append(checkout.settings, setting{key, ""})
		}
	}
	checkout.settings = append(checkout.settings, setting{"branch." + request.Project.Branch + ".mergeOptions", ""})
	_, err = checkout.run(ctx, "merge", "--quiet", "--ff-only", "--no-stat", "--no-autostash", "--no-overwrite-ignore",
		"--no-verify-signatures", string(request.Merge))
	if err != nil {
		return fmt.Errorf("%s is checked out in %s, and moving it is not safe. Commit or stash your uncommitted work there. %w", request.Project.Branch, dir, err)
	}
	return nil
}

// Tidy removes the branch of a hold that has ended, and its worker's worktree. It leaves a branch that is checked out anywhere else.
func Tidy(ctx context.Context, hold messages.Checkout) error {
	repo := place{dir: hold.Repo}
	checkouts, err := repo.worktreesOn(ctx, hold.Branch)
	if err != nil {
		return err
	}
	for _, dir := range checkouts {
		if filepath.Base(dir) != hold.WorktreeName() {
			return fmt.Errorf("%s is checked out in %s, so it stays", hold.Branch, dir)
		}
		// The worker may be removing it too, so what counts is whether it is gone afterwards.
		_, failure := repo.run(ctx, "worktree", "remove", "--force", "--", dir)
		_, err := os.Stat(dir)
		if failure != nil && err == nil {
			return failure
		}
	}
	_, err = repo.run(ctx, "update-ref", "--no-deref", "-d", ref(hold.Branch))
	return err
}
