package worker

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// removeWorktrees removes this session's worktrees and their branches, except those of the items that it holds.
// The engine does the same in the project's repository, so any of it may be gone already.
func (l *Loop) removeWorktrees(ctx context.Context, held []messages.ItemDetail) {
	parent, err := l.worktreesDir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if slices.ContainsFunc(held, func(item messages.ItemDetail) bool {
			return item.Binding.Checkout != nil && item.Binding.Checkout.WorktreeName() == entry.Name()
		}) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			removeFromRepository(ctx, dir)
		}
		_ = os.RemoveAll(dir)
	}
	_ = os.Remove(parent)
}

func removeFromRepository(ctx context.Context, dir string) {
	repo, err := git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return
	}
	branch := strings.Replace(filepath.Base(dir), "-", "/", 1)
	_, _ = git(ctx, repo, "worktree", "remove", "--force", "--", dir)
	_, _ = git(ctx, repo, "update-ref", "-d", "refs/heads/"+branch)
	_, _ = git(ctx, repo, "update-ref", "-d", "refs/remotes/origin/"+branch)
}
