package coop

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxFailedChecks is the failure that goes to the owner, and not back to the worker.
	maxFailedChecks = 3
	maxKeptFiles    = 100
	maxNamedFiles   = 3
	maxPathBytes    = 300
)

// currentVerification returns the verification of the work as it stands.
func (l Ledger) currentVerification(item messages.Item) (messages.Verification, bool) {
	if item.Verification == "" {
		return messages.Verification{}, false
	}
	v := must(l.Tx.Verification(item.ID, item.Verification))
	return v, !v.Outdated && v.Landing != messages.Landed
}

// verifyFinal has the engine check the commit of a final report, unless that is done or under way.
func (l Ledger) verifyFinal(report messages.WorkReport) {
	item := must(l.Tx.Item(report.Item))
	if binding := must(l.Tx.Binding(item.BindingID)); orZero(l.Tx.Envelope(binding.Envelope)).Returned != "" && binding.Unread == nil {
		// The report answers the envelope, whether or not the worker accepted it. With a reply, it must still be read.
		l.closeEnvelope(binding, messages.EnvelopeWithdrawn)
	}
	v, current := l.currentVerification(item)
	switch same := current && v.Commit == report.Commit; {
	case same && (v.Unfinished() || v.AwaitsOwner()):
	case same && v.Passed():
		l.setObligation(item.ID, messages.CauseFinal, report.ID)
	default:
		l.setObligation(item.ID, messages.CauseVerifying, report.ID)
		l.queueVerification(&item, messages.Verification{Report: report.ID, Commit: report.Commit})
	}
}

// queueVerification makes v the item's verification, in place of any other.
func (l Ledger) queueVerification(item *messages.Item, v messages.Verification) {
	l.outdateVerification(*item)
	v.ID, v.Item, v.Project = messages.VerificationID(l.Tx.NextID("verification")), item.ID, item.Project
	v.Result, v.At = messages.CheckPending, l.Now
	l.Tx.PutVerification(v)
	item.Verification = v.ID
	l.save(item)
}

// outdateVerification makes sure that no close or landing rests on the item's verification.
// A landing that has started is left for [Ledger.CheckLandings] to find.
func (l Ledger) outdateVerification(item messages.Item) {
	v, current := l.currentVerification(item)
	if current && v.Landing != messages.LandingStarted {
		l.Tx.PutVerification(v.Lapsed())
	}
}

// noteNewCause outdates the verification of work that turns out not to be finished, or that stops waiting for the engine.
func (l Ledger) noteNewCause(was messages.Obligation, cause messages.Cause) {
	if cause == messages.CauseBlocked || cause == messages.CauseRevised ||
		!was.Cause.Reviewable() && (cause == messages.CauseSilence || cause == messages.CauseUndelivered) {
		l.outdateVerification(must(l.Tx.Item(was.Item)))
	}
}

// CheckRequest is what to ask of git about a pending verification.
func (l Ledger) CheckRequest(v messages.Verification) messages.CheckRequest {
	title := strings.ReplaceAll(must(l.Tx.Item(v.Item)).Title, "\x00", "")
	return messages.CheckRequest{
		Project: l.Settings.Projects[v.Project], Commit: v.Commit, Message: fmt.Sprintf("Land %s: %s", v.Item, title),
		MayBeEmpty: v.Landing != "",
	}
}

// Checked records what came of a pending verification, and moves its item on. The project is as it was when the check began.
func (l Ledger) Checked(v messages.Verification, project messages.Project, reply messages.CheckReply) {
	item := must(l.Tx.Item(v.Item))
	if reply.Obstacle != "" {
		l.noteObstacle(&item, v, "cannot be checked", reply.Obstacle)
		return
	}
	l.clearObstacle(&item, &v)
	v.Finding, v.Terms = reply.Finding, project.Terms()
	if v.Merge != "" {
		v.Protected = keptFiles(protectedAmong(project.Protect, v.Files))
	}
	v.Files, v.MoreFiles = keptFiles(v.Files), max(len(v.Files)-maxKeptFiles, 0)
	lands := v.Landing != "" && (v.Passed() || v.Overridden && v.Merge != "")
	if !lands {
		v.Landing = ""
	}
	l.Tx.PutVerification(v)
	l.record(messages.CoopEvent{Item: item.ID, Actor: messages.Engine, Action: messages.DeedVerify, Reason: l.describe(v)})
	switch {
	case lands:
	case v.Passed():
		l.setObligation(item.ID, messages.CauseFinal, v.Report)
	case v.AwaitsOwner():
		obligation := l.setObligation(item.ID, messages.CauseProtected, v.Report)
		// Another commit is another question, even if its report has the same words.
		item.Told = ""
		l.tellOwner(&item, l.snapshot(item, obligation), fmt.Sprintf(
			"It passes the check, but changes what you protect: %s. Accept or return it on its page, or run pippa coop approve %s.", someFiles(v.Protected), item.ID))
	default:
		l.noteFailure(&item, v)
	}
}

func (l Ledger) noteFailure(item *messages.Item, v messages.Verification) {
	item.FailedChecks++
	l.save(item)
	if item.FailedChecks < maxFailedChecks && !v.Overridden {
		l.sendBack(item, fmt.Sprintf("The engine sent this back: %s. Mend it, commit, and report final again.\n\n%s", l.describe(v), v.Output))
		return
	}
	why := fmt.Sprintf("It failed verification %d times; the last time, %s. Return it with advice, release it or abandon it.", item.FailedChecks, l.describe(v))
	if v.Overridden {
		why = fmt.Sprintf("It cannot land, even on your word: %s. Return it, release it or abandon it.", l.describe(v))
	}
	obligation := l.setObligation(item.ID, messages.CauseCheckFailed, v.Report)
	l.parkAsEngine(item, obligation, l.snapshot(*item, obligation), why)
}

func (l Ledger) describe(v messages.Verification) string {
	onto := l.Settings.Projects[v.Project].Branch + " at " + v.Tip.Short()
	switch v.Result {
	case messages.CheckPassed, messages.CheckFailed:
		return fmt.Sprintf("the check %s with %s merged onto %s", v.Result, v.Commit.Short(), onto)
	case messages.CheckConflict:
		return fmt.Sprintf("%s has a merge conflict with %s, in %s", v.Commit.Short(), onto, someFiles(v.Files))
	case messages.CheckUnusable:
		return fmt.Sprintf("%s is no change that can be merged onto %s", v.Commit.Short(), onto)
	case messages.CheckPending, messages.CheckDropped:
		return v.Commit.Short() + " has not been checked"
	}
	panic(fmt.Errorf("coop: %q is not a check's result", v.Result))
}

// AcceptChange lets a change to protected files go on to its review.
func (l Ledger) AcceptChange(id messages.ItemID, seen messages.CommitID) (messages.Verification, error) {
	item, err := l.item(id)
	if err != nil {
		return messages.Verification{}, err
	}
	v, current := l.currentVerification(item)
	switch {
	case !current || !v.AwaitsOwner():
		return v, messages.Conflict.Errorf("%s has no change to protected files that waits for you", id)
	case !strings.HasPrefix(string(v.Commit), string(normalize(seen))):
		return v, messages.Conflict.Errorf("the commit that waits is %s; look at %s again", v.Commit.Short(), id)
	}
	v.Accepted = true
	l.Tx.PutVerification(v)
	l.noteOwnerMove(&item)
	l.save(&item)
	l.setObligation(id, messages.CauseFinal, v.Report)
	l.record(messages.CoopEvent{
		Item: id, Actor: messages.Owner, Action: messages.DeedAcceptChange, Reason: v.Commit.Short() + " may change " + someFiles(v.Protected),
	})
	return v, nil
}

// shownVerification is what a wake is told of the item's verification, in about four times size bytes.
func (l Ledger) shownVerification(item messages.Item, size int) []messages.Verification {
	v, current := l.currentVerification(item)
	if !current {
		return nil
	}
	shown, room := 0, size
	for shown < len(v.Files) && len(v.Files[shown]) < room {
		room -= len(v.Files[shown]) + len(`"",`)
		shown++
	}
	return []messages.Verification{{
		ID: v.ID, Report: v.Report, Commit: v.Commit, Accepted: v.Accepted, MoreFiles: v.MoreFiles + len(v.Files) - shown,
		Finding: messages.Finding{Result: v.Result, Tip: v.Tip, Output: cut(v.Output, size/2), Files: v.Files[:shown], Diff: cut(v.Diff, 2*size)},
	}}
}

func keptFiles(files []string) []string {
	var kept []string
	for _, file := range files[:min(len(files), maxKeptFiles)] {
		kept = append(kept, cut(file, maxPathBytes))
	}
	return kept
}

func someFiles(files []string) string {
	if len(files) > maxNamedFiles {
		return wordlist.Commas(files[:maxNamedFiles]) + " and more"
	}
	return wordlist.Commas(files)
}

// protectedAmong ignores letter case, as the owner's file system may. A pattern with no slash matches at any depth.
func protectedAmong(patterns, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			return covers(strings.Split(strings.ToLower(pattern), "/"), strings.Split(strings.ToLower(file), "/"))
		})
	})
}

// covers reports whether the pattern matches the path, or a directory that holds it.
func covers(pattern, parts []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "**":
		return covers(pattern[1:], parts) || len(parts) > 0 && covers(pattern, parts[1:])
	case len(parts) == 0:
		return false
	}
	// The config has refused any pattern that is malformed.
	matches, _ := path.Match(pattern[0], parts[0])
	return matches && covers(pattern[1:], parts[1:])
}
