package web

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	listedChecks = 5
	listedFiles  = 15
)

// shownCheck is a verification on an item's page. Cut is set if any of it was left out.
type shownCheck struct {
	messages.Verification
	Cut bool
}

// checksOf lists the newest first. Unless all is wanted, the earlier ones have only the end of their output.
func checksOf(oldestFirst []messages.Verification, whole bool) []shownCheck {
	var checks []shownCheck
	for _, v := range slices.Backward(oldestFirst) {
		check := shownCheck{Verification: v}
		if !whole {
			if len(checks) == listedChecks {
				break
			}
			check.abridge(len(checks) > 0)
		}
		checks = append(checks, check)
	}
	return checks
}

func (c *shownCheck) abridge(earlier bool) {
	files, output := listedFiles, excerptBytes
	if earlier {
		files, output, c.Cut, c.Diff, c.Protected = 0, 2*briefBytes, c.Diff != "", "", nil
	}
	if over := len(c.Files) - files; over > 0 {
		c.Files, c.MoreFiles, c.Cut = c.Files[:files], c.MoreFiles+over, true
	}
	if over := len(c.Output) - output; over > 0 {
		c.Output, c.Cut = "…"+strings.ToValidUTF8(c.Output[over:], ""), true
	}
}

// Tone colours the result.
func (c shownCheck) Tone() string {
	switch {
	case c.Landing != "" || c.Passed():
		return "good"
	case c.AwaitsOwner():
		return "warn"
	case c.Result == messages.CheckFailed || c.Result == messages.CheckConflict || c.Result == messages.CheckUnusable:
		return "bad"
	}
	return "quiet"
}

// diffRun is some lines of a diff that are of one kind.
type diffRun struct{ Tone, Text string }

// DiffRuns is the diff, split where its colour changes.
func (c shownCheck) DiffRuns() []diffRun {
	var runs []diffRun
	inHunk := false
	for line := range strings.Lines(c.Diff) {
		inHunk = strings.HasPrefix(line, "@@") || inHunk && !strings.HasPrefix(line, "diff ")
		kind := "quiet"
		if inHunk {
			kind = map[byte]string{'+': "good", '-': "bad", '@': "quiet"}[line[0]]
		}
		if last := len(runs) - 1; last >= 0 && runs[last].Tone == kind {
			runs[last].Text += line
		} else {
			runs = append(runs, diffRun{kind, line})
		}
	}
	return runs
}
