// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

// Repo is a repository with main checked out.
type Repo struct {
	Dir string
	tb  testing.TB
}

// New makes a repository whose first commit holds what the shell script writes.
func New(tb testing.TB, script string) *Repo {
	tb.Helper()
	r := &Repo{Dir: filepath.Join(tb.TempDir(), "repo"), tb: tb}
	if err := os.Mkdir(r.Dir, 0o700); err != nil {
		tb.Fatal(err)
	}
	r.Sh("git init -qb main; git config user.name Test; git config user.email test@example.com\n" + script + "\ngit add .; git commit -qm start")
	return r
}

// Sh runs a script in the repository, which must succeed, and returns its output.
func (r *Repo) Sh(script string) string {
	r.tb.Helper()
	shell := exec.CommandContext(r.tb.Context(), "/bin/sh", "-ec", script)
	shell.Dir, shell.Env = r.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(r.Dir), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := shell.CombinedOutput()
	if err != nil {
		r.tb.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit makes a commit on top of main, and on no branch, with what the script changes.
func (r *Repo) Commit(script string) messages.CommitID {
	r.tb.Helper()
	return messages.CommitID(r.Sh("git worktree add -q --detach ../work main; cd ../work\n" + script +
		"\ngit add .; git commit -qm work; git rev-parse HEAD; cd ../repo; git worktree remove --force ../work"))
}
