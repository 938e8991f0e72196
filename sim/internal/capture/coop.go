package capture

import (
	"fmt"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// coopStalls is the source of the lines that say that no wake can run.
const coopStalls messages.Source = "engine:coop"

// addCoop adds the items that anything happened to, their workers' and the owner's moves, and the Coop chief's decisions.
func (c *capture) addCoop() {
	c.addItems()
	reported := map[messages.ItemID][]messages.WorkReport{}
	for _, report := range c.workReports {
		reported[report.Item] = append(reported[report.Item], report)
	}
	bound, unbinds := false, 0
	for _, event := range c.events {
		switch {
		case event.At.After(c.end):
		case event.At.Before(c.begin):
			bound = event.Action == messages.DeedBind || bound && event.Action != messages.DeedUnbind
		case event.Action == messages.DeedUnbind:
			unbinds++
		default:
			c.addEvent(event, reported[event.Item])
		}
	}
	if bound {
		c.do(c.begin, script.Action{BindChief: &messages.RoleTerms{Authority: c.authority()}})
	}
	c.leaveOut(unbinds, "Times that the Coop chief was unbound")
	for _, report := range c.workReports {
		if item := c.itemIDs[report.Item]; item != "" && c.within(report.At) {
			c.do(report.At, script.Action{Work: &script.Work{
				Worker: c.sender("worker", report.Worker), Item: item, Reports: report.Kind, Text: c.numbered("work", report.Text),
			}})
		}
	}
	c.addDecisions()
}

// authority is nil if it is the whole.
func (c *capture) authority() []messages.Action {
	if len(c.role.Authority) == len(messages.AllActions()) {
		return nil
	}
	return c.role.Authority
}

func (c *capture) addItems() {
	active := map[messages.ItemID]bool{}
	for _, event := range c.events {
		if _, known := c.items[event.Item]; known && c.within(event.At) {
			active[event.Item] = true
		}
	}
	ids := sortedKeys(active)
	slices.SortStableFunc(ids, func(a, b messages.ItemID) int { return c.items[a].CreatedAt.Compare(c.items[b].CreatedAt) })
	older, ofProjects := 0, 0
	for i, id := range ids {
		item := c.items[id]
		added := messages.NewItem{Title: c.numbered("title", item.Title)}
		if item.Priority != messages.PriorityNormal {
			added.Priority = item.Priority
		}
		if item.Kind == messages.ItemTodo {
			added.Kind = item.Kind
		}
		for _, needed := range item.Needs {
			if c.itemIDs[needed] != "" {
				added.Needs = append(added.Needs, c.itemIDs[needed])
			}
		}
		c.itemIDs[id] = messages.ItemID(fmt.Sprint("item-", i+1))
		c.do(latest(item.CreatedAt, c.begin), script.Action{AddItem: &added})
		if item.CreatedAt.Before(c.begin) {
			older++
		}
		if item.Project != "" {
			ofProjects++
		}
	}
	c.leaveOut(older, "What had been done on Coop items before the start")
	c.leaveOut(ofProjects, "The checks and landings of Coop items that have a project")
}

func (c *capture) addEvent(event messages.CoopEvent, reports []messages.WorkReport) {
	item, action := c.itemIDs[event.Item], messages.Action(event.Action)
	// A report takes the item by itself, and two steps at one time could cross.
	reportsAtOnce := slices.ContainsFunc(reports, func(report messages.WorkReport) bool { return report.At.Sub(event.At).Abs() < grain })
	switch deed := event.Action; {
	case deed == messages.DeedBind:
		c.do(event.At, script.Action{BindChief: &messages.RoleTerms{Authority: c.authority()}})
	case item == "" || event.Review != "":
	case deed == messages.DeedReturn && event.Actor == messages.Owner:
		c.do(event.At, script.Action{ReturnItem: item})
	case deed == messages.DeedReopen && event.Actor == messages.Owner:
		c.do(event.At, script.Action{ReopenItem: item})
	case deed == messages.DeedEdit:
		c.do(event.At, script.Action{EditItem: item})
	case deed == messages.DeedReply && event.Actor == messages.Owner:
		c.do(event.At, script.Action{ReplyToItem: item})
	case (deed == messages.DeedClaim || deed == messages.DeedAccept || deed == messages.DeedTake) && !reportsAtOnce:
		c.do(event.At, script.Action{Work: &script.Work{Worker: c.sender("worker", event.Actor), Item: item}})
	case event.Actor == messages.Owner && action != messages.ActionAssign && slices.Contains(messages.AllActions(), action):
		c.do(event.At, script.Action{Decide: &script.OwnerDecision{Item: item, Action: action}})
	}
}

func (c *capture) addDecisions() {
	failed := 0
	for _, review := range c.reviews {
		if !c.within(review.EndedAt) {
			continue
		}
		if review.State == messages.ReviewFailed {
			failed++
		}
		for _, decision := range review.Decisions {
			at := slices.IndexFunc(review.Obligations, func(owed messages.Reviewed) bool { return owed.ID == decision.Obligation })
			if at < 0 || c.itemIDs[review.Obligations[at].Item] == "" {
				continue
			}
			owed := review.Obligations[at]
			c.history.Decisions = append(c.history.Decisions, script.PastDecision{
				At: c.instant(review.EndedAt), Item: c.itemIDs[owed.Item], Cause: owed.Cause, Action: decision.Action, Seconds: decision.Seconds,
			})
		}
	}
	slices.SortStableFunc(c.history.Decisions, func(a, b script.PastDecision) int { return a.At.Compare(b.At.Time) })
	c.leaveOut(failed, "Wakes that failed")
}
