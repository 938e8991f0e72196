package demo

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

// The shop is a project in a real git repository, whose check really runs.
const (
	shopProject = "shop"
	shopConfig  = "  projects:\n    shop: {repo: %q, branch: main, check: sh test.sh, workers: [builder, archivist, hasty]}\n"

	// lyingTitle is the item whose worker says that the tests pass before they do.
	lyingTitle = "Ship orders of $50 or more for free"
	shopQuote  = "The tests pass."
	// mendTime leaves the newcomer time to see the item sent back.
	mendTime = 12 * time.Second

	firstCommit = `git init -qb main
echo 'echo 5' > shipping.sh
cat > test.sh <<'END'
costs() {
  [ "$(sh shipping.sh "$1")" = "$2" ] || { echo "FAIL: shipping for \$$1 should be \$$2"; exit 1; }
  echo "ok: shipping for \$$1 is \$$2"
}
costs 20 5
END
git add . && git commit -qm 'Charge for shipping'`

	freeShipping = `echo 'if [ "$1" %s 50 ]; then echo 0; else echo 5; fi' > shipping.sh; echo 'costs 50 0' >> test.sh`
)

// shop is the repository's path.
type shop string

// newShop returns no shop on a machine without git, where the rest of the demo still runs.
func newShop(ctx context.Context, root string) (shop, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return "", nil //nolint:nilerr // see above
	}
	s := shop(filepath.Join(root, shopProject))
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return "", err
	}
	_, err := s.run(ctx, "you", firstCommit)
	return s, err
}

func (s shop) config() string {
	if s == "" {
		return ""
	}
	return fmt.Sprintf(shopConfig, s)
}

// run keeps the user's own git config and hooks out of the script.
func (s shop) run(ctx context.Context, author messages.Sender, script string) (string, error) {
	// A script that is killed would leave git writing while the demo's files are removed.
	shell := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-ec", script)
	shell.Dir = string(s)
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(string(s)), "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		shell.Env = append(shell.Env, role+"_NAME="+string(author), role+"_EMAIL="+string(author)+"@localhost")
	}
	output, err := shell.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("the demo's repository: %w: %s", err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// work commits a change for the item, and returns the final report that names it.
func (s shop) work(ctx context.Context, item messages.ItemDetail, worker messages.Sender) (messages.NewWorkReport, error) {
	change := fmt.Sprintf("echo 'A scripted worker was here.' >> %s.txt", item.ID)
	report := messages.NewWorkReport{Kind: messages.WorkFinal, Text: "I am a scripted worker, so I only left a note. " + shopQuote}
	switch {
	case item.Title != lyingTitle:
	case item.Verification == "":
		change, report.Text = fmt.Sprintf(freeShipping, "-gt"), "Done. "+shopQuote
	case guard.Sleep(ctx, mendTime):
		change, report.Text = fmt.Sprintf(freeShipping, "-ge"), "I had not run the tests: an order of exactly $50 still paid. That is mended. "+shopQuote
	default:
		return report, ctx.Err()
	}
	commit, err := s.run(ctx, worker, `work=$(mktemp -d ../work.XXXXXX); git worktree add -q --detach "$work" main
(cd "$work"; `+change+`; git add .; git commit -qm 'Do `+string(item.ID)+`'; git rev-parse HEAD)
git worktree remove --force "$work"`)
	report.Commit = messages.CommitID(commit)
	return report, err
}
