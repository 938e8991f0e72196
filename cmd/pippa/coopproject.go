package main

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

type coopApproveCmd struct {
	Item   messages.ItemID   `arg:""`
	Commit messages.CommitID `help:"The commit that you looked at. If another waits, nothing is accepted." placeholder:"COMMIT"`
}

func (c *coopApproveCmd) Run(a *app) error {
	v, err := call[messages.Verification](a, http.MethodPost, client.Path("/v1/coop/items/%s/approve", c.Item), messages.SeenCommit{Commit: c.Commit})
	if err != nil {
		return err
	}
	return a.show(v, func() {
		a.printf("Accepted the change to %s in %s. %s goes on to its review.\n", wordlist.Commas(v.Protected), v.Commit.Short(), v.Item)
	})
}

// engineWaitOf is what an item waits for when that is no review.
func engineWaitOf(item messages.ItemDetail) string {
	v := item.NewestVerification()
	switch {
	case v != nil && v.Obstacle != "":
		return "you (an obstacle)"
	case item.Obligation.Cause == messages.CauseProtected:
		return "you (protected files)"
	case item.Obligation.Cause == messages.CauseLanding:
		return "its landing"
	default:
		return "the check"
	}
}

// printProject shows the newest verification. The history has a line for each earlier one.
func (a *app) printProject(item messages.ItemDetail) {
	if item.Project != "" {
		a.printf("Project %s\n", item.Project)
	}
	v := item.NewestVerification()
	if v == nil {
		return
	}
	a.printf("\n%s of %s: %s\n", v.ID, v.Commit.Short(), v.Standing())
	if v.Tip != "" {
		a.printf("  Compare: git diff %s...%s\n", v.Tip.Short(), v.Commit.Short())
	}
	if len(v.Files) > 0 {
		a.printf("  Files: %s\n", wordlist.Commas(v.Files))
	}
	if v.MoreFiles > 0 {
		a.printf("  and %d more\n", v.MoreFiles)
	}
	if len(v.Protected) > 0 {
		a.printf("  Protected: %s\n", wordlist.Commas(v.Protected))
	}
	if v.Obstacle != "" {
		a.printf("  Obstacle: %s\n", v.Obstacle)
	}
	for line := range strings.Lines(strings.TrimSpace(v.Output)) {
		a.printf("  | %s\n", strings.TrimRight(line, "\n"))
	}
}
