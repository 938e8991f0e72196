// Package git merges, checks and lands workers' commits with the git program.
// A worker can write a repository's hooks and config, so no call here runs a program that they name.
package git

import (
	"bytes"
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

const (
	// maxOutputBytes bounds what is kept of one call's output.
	maxOutputBytes = 8 << 20
	maxErrorBytes  = 2000
	// callTimeout is for a git that hangs, as on a dead mount.
	callTimeout = 10 * time.Minute
)

type setting struct{ key, value string }

// fixedSettings win over every config file.
var fixedSettings = []setting{
	{"core.hooksPath", os.DevNull}, {"core.fsmonitor", ""}, {"submodule.recurse", "false"},
	{"gc.auto", "0"}, {"maintenance.auto", "false"},
	// A landing is recorded as soon as git returns, so it must be on disk by then.
	{"core.fsync", "objects,reference"},
}

// place is a directory that git runs in, with what is added to its environment and config.
type place struct {
	dir      string
	env      []string
	settings []setting
}

func (p place) with(env ...string) place {
	p.env = slices.Concat(p.env, env)
	return p
}

// run returns git's output without its last line break.
func (p place) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	git := exec.CommandContext(ctx, "git", append([]string{"-C", p.dir}, args...)...)
	git.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "LC_ALL=C",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(p.dir), "GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_AUTHOR_NAME=Pippa", "GIT_AUTHOR_EMAIL=pippa@localhost", "GIT_COMMITTER_NAME=Pippa", "GIT_COMMITTER_EMAIL=pippa@localhost",
	}, p.env...)
	settings := slices.Concat(fixedSettings, p.settings)
	for i, s := range settings {
		git.Env = append(git.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	git.Env = append(git.Env, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	stdout, stderr := &head{room: maxOutputBytes}, &head{room: maxErrorBytes}
	git.Stdout, git.Stderr = stdout, stderr
	// A signal to the node's group must not stop git halfway through a checkout.
	git.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err := git.Run()
	output := strings.TrimSuffix(stdout.kept.String(), "\n")
	if err != nil {
		return output, fmt.Errorf("git %s: %s (%w)", args[0], strings.Join(strings.Fields(stderr.kept.String()), " "), err)
	}
	return output, nil
}

// head keeps the start of a stream.
type head struct {
	kept bytes.Buffer
	room int
}

func (h *head) Write(p []byte) (int, error) {
	h.kept.Write(p[:min(len(p), h.room-h.kept.Len())])
	return len(p), nil
}

// saidNo reports whether git answered a question with no, which it does by exiting 1.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// ask runs a command that answers yes or no.
func (p place) ask(ctx context.Context, args ...string) (bool, error) {
	_, err := p.run(ctx, args...)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

func (p place) hasCommit(ctx context.Context, id messages.CommitID) (bool, error) {
	if !id.Valid() {
		return false, nil
	}
	found, err := p.run(ctx, "rev-parse", "--quiet", "--verify", string(id)+"^{commit}")
	if saidNo(err) {
		return false, nil
	}
	// A tag's name, or a ref named like a commit, resolves to something else.
	return found == string(id), err
}

// gitDir is the directory that all the repository's worktrees share.
func (p place) gitDir(ctx context.Context) (string, error) {
	return p.run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

func ref(branch string) string { return "refs/heads/" + branch }

// Tip is where the project's branch is.
func Tip(ctx context.Context, project messages.Project) (messages.CommitID, error) {
	tip, err := place{dir: project.Repo}.run(ctx, "rev-parse", "--quiet", "--verify", ref(project.Branch)+"^{commit}")
	if saidNo(err) {
		return "", fmt.Errorf("%s has no branch %s", project.Repo, project.Branch)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s as the top directory of a repository: %w", project.Repo, err)
	}
	return messages.CommitID(tip), nil
}

// worktreesOn lists the directories in which the branch is checked out.
func (p place) worktreesOn(ctx context.Context, branch string) ([]string, error) {
	listing, err := p.run(ctx, "worktree", "list", "--porcelain")
	var found []string
	for entry := range strings.SplitSeq(listing, "\n\n") {
		lines := strings.Split(entry, "\n")
		if slices.Contains(lines, "branch "+ref(branch)) {
			found = append(found, strings.TrimPrefix(lines[0], "worktree "))
		}
	}
	return found, err
}
