package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/outbound/confine"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// What a verification keeps of the check's output and of the diff.
const (
	keptOutputBytes = 8 << 10
	keptDiffBytes   = 8 << 10
)

const submoduleMode = "160000"

// withheld matches the variables that a check does not get: the node's, git's, and any named like a secret.
var withheld = lazy.Regexp(`(?i)^(PIPPA_|GIT_|[^=]*(KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH))`)

// Checker checks commits for one node.
type Checker struct {
	// DataDir and ConfigFile are what a check must not reach.
	DataDir, ConfigFile string
	// Env is the node's environment without its secrets.
	Env []string
}

// Check merges the commit onto the tip in a scratch checkout, and runs the project's check there.
func (c Checker) Check(ctx context.Context, request messages.CheckRequest) messages.CheckReply {
	finding, err := c.check(ctx, request)
	// A check that was interrupted says nothing about the commit.
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return messages.CheckReply{Obstacle: err.Error()}
	}
	finding.Output = command.Cut(strings.ToValidUTF8(finding.Output, "\uFFFD"), keptOutputBytes)
	return messages.CheckReply{Finding: finding}
}

func (c Checker) check(ctx context.Context, request messages.CheckRequest) (messages.Finding, error) {
	repo := place{dir: request.Project.Repo}
	tip, err := Tip(ctx, request.Project)
	if err != nil {
		return messages.Finding{}, err
	}
	present, err := repo.hasCommit(ctx, request.Commit)
	if !present {
		return messages.Finding{
			Result: messages.CheckUnusable, Tip: tip,
			Output: "The project's repository has no such commit. From another machine, push the branch before reporting.",
		}, err
	}
	gitDir, err := repo.gitDir(ctx)
	if err != nil {
		return messages.Finding{}, err
	}
	scratch, err := c.newScratch(request.Project.Name)
	if err != nil {
		return messages.Finding{}, err
	}
	defer os.RemoveAll(scratch)
	tree, err := checkOut(ctx, gitDir, filepath.Join(scratch, string(request.Project.Name)), tip)
	if err != nil {
		return messages.Finding{}, err
	}
	finding, err := merge(ctx, tree, tip, request)
	if err != nil || finding.Result != messages.CheckPending {
		return finding, err
	}
	limits := confine.Limits{Hidden: []string{c.DataDir, c.ConfigFile}, ReadOnly: []string{request.Project.Repo, gitDir}}
	finding.Result, finding.Output, err = c.runCheck(ctx, request.Project, tree.dir, limits)
	return finding, err
}

// newScratch first removes what a killed node left. A node checks one commit of a project at a time.
func (c Checker) newScratch(project messages.ProjectName) (string, error) {
	digest := sha256.Sum256(fmt.Append(nil, c.DataDir, project))
	prefix := fmt.Sprintf("pippa-check-%x-", digest[:4])
	left, _ := filepath.Glob(filepath.Join(os.TempDir(), prefix+"*"))
	for _, dir := range left {
		_ = os.RemoveAll(dir)
	}
	return os.MkdirTemp("", prefix)
}

// checkOut makes a repository that shares the project's objects and nothing
// else, so the project's hooks, filters and merge drivers do not apply in it.
func checkOut(ctx context.Context, gitDir, dir string, tip messages.CommitID) (place, error) {
	tree := place{dir: dir, env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "HOME=" + os.DevNull}}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return tree, err
	}
	format := "sha1"
	if len(tip) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := tree.run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return tree, err
	}
	objects := filepath.Join(gitDir, "objects")
	if err := os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return tree, err
	}
	shallow, err := os.ReadFile(filepath.Join(gitDir, "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, ".git", "shallow"), shallow, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return tree, err
	}
	// The merge is written to the project's own objects before the check runs, so the check cannot change what lands.
	tree = tree.with("GIT_OBJECT_DIRECTORY=" + objects)
	_, err = tree.run(ctx, "checkout", "--quiet", "--detach", string(tip))
	return tree, err
}

// merge returns a finding that is still pending if there is a merge to check.
func merge(ctx context.Context, tree place, tip messages.CommitID, request messages.CheckRequest) (messages.Finding, error) {
	finding := messages.Finding{Result: messages.CheckUnusable, Tip: tip}
	said, failure := tree.run(ctx, "merge", "--no-ff", "--no-stat", "--no-edit", "--message", request.Message, string(request.Commit))
	if failure != nil {
		conflicts, err := tree.run(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
		finding.Files, finding.Output = paths(conflicts), failure.Error()
		if len(finding.Files) > 0 {
			finding.Result, finding.Output = messages.CheckConflict, said
		}
		return finding, err
	}
	merged, err := tree.run(ctx, "rev-parse", "HEAD")
	if err != nil {
		return finding, err
	}
	// Without renames, a file that is moved out of a protected place is listed under its old name too.
	changed, err := tree.run(ctx, "diff-tree", "-r", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", string(tip), merged)
	switch {
	case err != nil:
		return finding, err
	case len(changed) >= maxOutputBytes-1:
		finding.Output = "The commit changes too many files to check."
		return finding, nil
	case changed == "" && !request.MayBeEmpty:
		finding.Output = "The commit changes nothing on " + request.Project.Branch + "."
		return finding, nil
	}
	nested, err := nestedRepository(ctx, tree, tip)
	if err != nil || nested != "" {
		finding.Output = fmt.Sprintf("%q is a git repository of its own, so the commit holds none of its files. "+
			"Remove its .git and take it out of the index with git rm --cached, or make it a submodule.", nested)
		return finding, err
	}
	diff, err := tree.run(ctx, "diff-tree", "-r", "--patch", "--find-renames", string(tip), merged)
	if len(diff) > keptDiffBytes {
		diff = diff[:keptDiffBytes] + "\n[… the rest was cut …]"
	}
	return messages.Finding{
		Result: messages.CheckPending, Tip: tip, Merge: messages.CommitID(merged), Files: paths(changed), Diff: strings.ToValidUTF8(diff, "\uFFFD"),
	}, err
}

// nestedRepository finds a repository that the merge adds and .gitmodules does not name. Its files would go with the worker's worktree.
func nestedRepository(ctx context.Context, tree place, tip messages.CommitID) (string, error) {
	listing, err := tree.run(ctx, "diff-tree", "-r", "--raw", "-z", "--no-renames", "--diff-filter=AT", "--ignore-submodules=none", string(tip), "HEAD")
	for fields := paths(listing); len(fields) > 1; fields = fields[2:] {
		// An entry is ":OLD_MODE NEW_MODE ...", then the path.
		if !strings.Contains(fields[0], " "+submoduleMode+" ") {
			continue
		}
		// A .gitmodules that is missing or malformed names nothing.
		if named, _ := tree.ask(ctx, "config", "--blob", "HEAD:.gitmodules", "--fixed-value", "--get-regexp", "--", `^submodule\..*\.path$`, fields[1]); !named {
			return fields[1], nil
		}
	}
	return "", err
}

func paths(listing string) []string {
	return strings.FieldsFunc(strings.ToValidUTF8(listing, "\uFFFD"), func(r rune) bool { return r == 0 })
}

func (c Checker) runCheck(ctx context.Context, project messages.Project, dir string, limits confine.Limits) (messages.CheckResult, string, error) {
	temp, err := os.MkdirTemp(filepath.Dir(dir), "tmp")
	if err != nil {
		return "", "", err
	}
	ctx, cancel := context.WithTimeout(ctx, project.Timeout.Std())
	defer cancel()
	shell := confine.Shell(ctx, limits, command.AwaitNote+"exec 2>&1; "+project.Check)
	shell.Dir = dir
	shell.Env = append(slices.DeleteFunc(slices.Clone(c.Env), withheld().MatchString), "PWD="+dir, "TMPDIR="+temp)
	result := command.RunNoted(shell, c.DataDir)
	if shell.Process == nil {
		return "", "", errors.New("the check could not be started: " + result.Failure)
	}
	// Nothing that the check started may outlive it.
	command.KillSession(shell.Process.Pid)
	output := result.Stdout + result.Stderr
	switch {
	case strings.HasPrefix(result.Stderr, confine.Failed):
		return "", "", errors.New(strings.TrimSpace(result.Stderr))
	case ctx.Err() != nil:
		return messages.CheckFailed, fmt.Sprintf("%s\nThe check timed out after %s.", output, project.Timeout), nil
	case result.Failure != "":
		return messages.CheckFailed, output + "\nThe check ended with " + result.Failure + ".", nil
	}
	return messages.CheckPassed, output, nil
}
