package check

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

type ledger struct {
	work map[messages.ItemID]*work
	// obligations is every one there has been, with the item that it was about.
	obligations map[messages.ObligationID]*work
	bindings    map[messages.BindingID]messages.Binding
	role        messages.CoopRole
	pace        messages.Pace
	reviews     map[messages.ReviewID]*review
	liveReview  *review
	wakesByDay  map[messages.Day]int
	// gitCalls has the life of the ledger that made each call which is under way.
	gitCalls map[string]int
	// staleBranches are those of ended holds, until git is asked to remove them.
	staleBranches map[string]bool
	verifications map[messages.VerificationID]messages.Verification
	holdsOf       map[messages.EnrollmentID]int
}

// work is a Coop item with all that hangs on it.
type work struct {
	messages.Item
	owed    []messages.Obligation
	holds   []messages.BindingID
	reports []messages.WorkReport
	replies []messages.ItemReply

	// moved is the last commit with a report, a reply or a move of the owner's.
	moved int
	// stirred is the same, but for a worker's reply, which does not keep an obligation due.
	stirred int
	// claimedByName means that a worker has asked for this very item, whatever else is ready.
	claimedByName bool
	// fruitless counts the reviews since anything last happened to it.
	fruitless int
	// told means that the owner has had a line since the last cause or move.
	told bool
	// renewed is the last commit that gave it a new cause.
	renewed int

	progress progress
	owing    owing
}

func newLedger() ledger {
	return ledger{
		work: map[messages.ItemID]*work{}, obligations: map[messages.ObligationID]*work{},
		bindings: map[messages.BindingID]messages.Binding{}, reviews: map[messages.ReviewID]*review{},
		wakesByDay: map[messages.Day]int{}, gitCalls: map[string]int{}, staleBranches: map[string]bool{},
		verifications: map[messages.VerificationID]messages.Verification{}, holdsOf: map[messages.EnrollmentID]int{},
	}
}

func (c *Checker) item(id messages.ItemID) *work {
	if c.work[id] == nil {
		c.work[id] = &work{}
	}
	return c.work[id]
}

// ItemAcknowledged checks the answer to a new item.
func (c *Checker) ItemAcknowledged(item messages.Item) {
	if c.work[item.ID] == nil {
		c.Fail(AcknowledgedSurvives, "%s was acknowledged before it was on disk", item.ID)
	}
}

// WorkAcknowledged checks the answer to a worker's report.
func (c *Checker) WorkAcknowledged(item messages.ItemID, sent messages.NewWorkReport, answer messages.WorkReport) {
	if !slices.ContainsFunc(c.item(item).reports, func(stored messages.WorkReport) bool {
		return stored.ID == answer.ID && stored.Generation == sent.Generation && stored.Binding == sent.Binding
	}) {
		c.Fail(AcknowledgedSurvives, "a report on %s under generation %d was acknowledged, and is not on disk", item, sent.Generation)
	}
}

// checkLedger judges a commit by the ledger as it stood, and then takes it in.
func (c *Checker) checkLedger(changes []messages.Change, handed []messages.Handover) {
	var closes []messages.CoopEvent
	var ended *review
	for _, change := range changes {
		switch record := change.Record.(type) {
		case messages.Review:
			if c.checkReview(record, changes) {
				ended = c.reviews[record.ID]
			}
		case messages.WorkReport:
			c.checkWorkReport(record)
		case messages.CoopEvent:
			if record.Action == "close" {
				closes = append(closes, record)
				c.checkEvidence(record)
			}
		}
	}
	c.checkProjects(changes)
	c.checkOwnerMoves(changes)
	var touched []*work
	for _, change := range changes {
		if item := c.takeIn(change, closes); item != nil && !slices.Contains(touched, item) {
			touched = append(touched, item)
		}
	}
	for _, item := range touched {
		c.checkHold(item)
	}
	c.checkCoopLines(handed, ended)
	if live := c.liveReview; live != nil && live.born == c.commits {
		c.checkAllDue(live)
	}
	if ended != nil {
		c.checkAfterReview(ended)
	}
}

// takeIn returns the item whose hold the change may bear on.
func (c *Checker) takeIn(change messages.Change, closes []messages.CoopEvent) *work {
	switch record := change.Record.(type) {
	case messages.Item:
		return c.takeItem(record, closes)
	case messages.Obligation:
		return c.takeObligation(record, change.Deleted)
	case messages.Binding:
		return c.takeBinding(record)
	case messages.WorkReport:
		item := c.item(record.Item)
		repeated := len(item.reports) > 0 && item.reports[len(item.reports)-1].Text == record.Text
		if !repeated && record.Kind != messages.WorkProgress {
			item.told, item.renewed = false, c.commits
		}
		item.reports, item.moved, item.stirred, item.fruitless = append(item.reports, record), c.commits, c.commits, 0
	case messages.ItemReply:
		item := c.item(record.Item)
		item.replies, item.moved, item.fruitless = append(item.replies, record), c.commits, 0
	case messages.CoopEvent:
		c.takeEvent(record)
	case messages.Verification:
		c.verifications[record.ID] = record
	case messages.CoopRole:
		c.role = record
	case messages.Pace:
		c.pace = record
	}
	return nil
}

func (c *Checker) takeItem(record messages.Item, closes []messages.CoopEvent) *work {
	item := c.item(record.ID)
	finished := record.State != item.State && (record.State == messages.ItemDone || record.State == messages.ItemClosed)
	if finished && !item.progress.landed && !slices.ContainsFunc(closes, func(event messages.CoopEvent) bool { return event.Item == record.ID }) {
		c.Fail(CloseOnEvidence, "%s became %s, and nobody closed it", record.ID, record.State)
	}
	item.Item = record
	return item
}

func (c *Checker) takeObligation(record messages.Obligation, removed bool) *work {
	item := c.item(record.Item)
	c.obligations[record.ID] = item
	if at := slices.IndexFunc(item.owed, func(o messages.Obligation) bool { return o.ID == record.ID }); at >= 0 {
		if item.owed[at].Cause != record.Cause {
			item.told, item.renewed, item.fruitless = false, c.commits, 0
		}
		item.owed = slices.Delete(item.owed, at, at+1)
	} else {
		item.told, item.renewed = false, c.commits
	}
	if !removed {
		item.owed = append(item.owed, record)
	}
	return item
}

func (c *Checker) takeBinding(record messages.Binding) *work {
	item := c.item(record.Item)
	if _, known := c.bindings[record.ID]; !known {
		if last := len(item.holds) - 1; last >= 0 && c.bindings[item.holds[last]].Generation >= record.Generation {
			c.Fail(OneHolder, "a new hold of %s has the old generation %d", record.Item, record.Generation)
		}
		item.holds = append(item.holds, record.ID)
		c.holdsOf[record.Enrollment]++
	}
	if record.Ended {
		c.holdsOf[record.Enrollment]--
		item.owing = owing{}
	}
	if record.Ended && record.Checkout != nil {
		c.staleBranches[record.Checkout.Branch] = true
	}
	c.bindings[record.ID] = record
	return item
}

func (c *Checker) takeEvent(event messages.CoopEvent) {
	if event.Item == "" || onlyReranks(event) {
		return
	}
	item := c.item(event.Item)
	if event.Actor == messages.Owner {
		item.moved, item.stirred, item.told = c.commits, c.commits, false
	}
	if event.Actor == messages.Owner || event.Action != "defer" && event.Action != "escalate" {
		item.fruitless = 0
	}
}

func (c *Checker) checkHold(item *work) {
	holders := 0
	if item.Take != nil {
		holders++
	}
	for _, id := range item.holds {
		if !c.bindings[id].Ended {
			holders++
		}
	}
	held := item.State == messages.ItemHeld
	switch {
	case held && holders != 1, !held && holders != 0:
		c.Fail(OneHolder, "%s is %s, and has %d holders", item.ID, item.State, holders)
	case len(item.owed) > 1, held && (len(item.owed) == 0 || item.owed[0].DueAt.IsZero()):
		c.Fail(HeldHasObligation, "%s is %s, and has %d obligations with a due time", item.ID, item.State, len(item.owed))
	}
}

func (c *Checker) checkWorkReport(report messages.WorkReport) {
	item := c.item(report.Item)
	if hold := c.bindings[item.BindingID]; item.State != messages.ItemHeld || hold.ID != report.Binding ||
		hold.Generation != report.Generation || hold.Worker != report.Worker {
		c.Fail(NoStaleDecision, "%s reported on %s under generation %d, and no longer holds it", report.Worker, item.ID, report.Generation)
	}
}

func (c *Checker) checkEvidence(event messages.CoopEvent) {
	if event.Actor == messages.Owner {
		return
	}
	if problem := c.flaw(c.item(event.Item), event.Evidence); problem != "" {
		c.Fail(CloseOnEvidence, "%s was closed %s", event.Item, problem)
	}
}

func (c *Checker) flaw(item *work, evidence *messages.Evidence) string {
	if evidence == nil {
		return "with no evidence"
	}
	hold, source := c.bindings[item.BindingID], ""
	for _, report := range item.reports {
		if report.ID == evidence.Source && report.Binding == hold.ID && report.Revision == hold.Revision {
			source = report.Text
		}
	}
	for _, reply := range item.replies {
		if reply.ID == evidence.Source {
			source = reply.Text
		}
		answers := func(a messages.ReplyAnswer) bool { return a.Reply == reply.ID && a.Answer != "" }
		if item.Kind == messages.ItemTodo && !slices.ContainsFunc(evidence.Answers, answers) {
			return "with no answer to " + string(reply.ID)
		}
	}
	switch {
	case strings.TrimSpace(evidence.Quote) == "" || !strings.Contains(source, evidence.Quote):
		return "on a quote that is in no reply, and in no report of the current hold and revision"
	case !slices.ContainsFunc(evidence.Checked, func(c messages.Checked) bool { return c.Ref != "" && c.Result != "" }):
		return "with nothing checked"
	default:
		return ""
	}
}

func (c *Checker) checkCoopLines(handed []messages.Handover, ended *review) {
	for _, handover := range handed {
		if handover.Report == nil {
			continue
		}
		id, aboutItem := strings.CutPrefix(string(handover.Report.Source), "coop:")
		if item := c.work[messages.ItemID(id)]; aboutItem && item != nil {
			if item.told {
				c.Fail(ToldOnce, "the owner is told about %s again, with no new cause and no move of theirs", id)
			}
			// A wake tells of the cause that it was given, so one that came during it is still untold.
			item.told = ended == nil || item.renewed <= ended.born || item.renewed == c.commits
		}
	}
}
