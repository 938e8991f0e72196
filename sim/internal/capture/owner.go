package capture

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// maxKeptRunes bounds the text of a turn, whose tokens the history gives anyway.
const maxKeptRunes = 2000

func (c *capture) addTurns() {
	for _, turn := range c.turns {
		text := "Some words."
		if runes := []rune(strings.TrimSpace(turn.Text)); c.keep && len(runes) > 0 {
			text = string(runes[:min(len(runes), maxKeptRunes)])
		}
		switch {
		case !c.within(turn.CreatedAt):
		case turn.Origin == messages.FromAsk:
			c.do(turn.CreatedAt, script.Action{Ask: &script.Ask{App: c.sender("app", turn.Sender), Text: text, Automated: true}})
		case turn.Origin == messages.FromOwner:
			said := script.Step{Action: script.Action{Say: text}}
			if turn.Conversation != messages.Master {
				said.In = c.conversation(turn.Conversation)
			}
			if channel, through := turn.Doorway.Channel(); through {
				said.Via = string(channel)
			}
			c.add(turn.CreatedAt, said)
		}
	}
}

// addReports reads what came through the report door from the senders' logs, and from the items that it went into.
func (c *capture) addReports() {
	// A quiet report went into no item, and has the source of the others with its name.
	sources := map[messages.Source]messages.Source{}
	read := func(row messages.Row) (sender messages.Sender, named messages.Source, summary string) {
		sender = messages.Sender(strings.TrimSuffix(string(row.Conversation), string(messages.Sender("").ReportLog())))
		head, _, _ := strings.Cut(row.Text, "\n\n")
		name, summary, _ := strings.Cut(head, ": ")
		if known := c.needs[row.Attention].Name; known != "" && strings.HasPrefix(head, known+": ") {
			name, summary = known, head[len(known+": "):]
		}
		return sender, attention.FromSibling(sender, messages.Outcome{Name: name}, "").Source, summary
	}
	for _, row := range c.reports {
		if need, found := c.needs[row.Attention]; found {
			_, named, _ := read(row)
			sources[named] = need.Source
		}
	}
	for _, row := range c.reports {
		if !c.within(row.At) || !row.Status.Claimable() {
			continue
		}
		sender, named, summary := read(row)
		need := c.needs[row.Attention]
		source := cmp.Or(need.Source, sources[named], named)
		report := script.Report{
			App: c.sender("app", sender), Name: c.numbered("report", strings.TrimPrefix(string(source), string(sender.Source("")))), Status: row.Status,
		}
		if row.Status.Actionable() {
			report.Summary = c.summary(cmp.Or(summary, need.Summary, string(row.Status)))
		}
		if row.Status.Failure() && c.foldKey(need.Key) != report.Summary {
			report.Key = c.foldKey(need.Key)
		}
		c.appSources[source] = attention.FromSibling(report.App, messages.Outcome{Name: report.Name}, "").Source
		c.do(row.At, script.Action{Report: &report})
	}
}

func (c *capture) addAnswers() {
	for _, row := range c.answers {
		if job, _ := row.Conversation.Job(); c.chosen[job] && row.Answers.Status == messages.Question && c.within(row.At) {
			question := cmp.Or(c.summary(row.Answers.Text), script.AnyQuestion)
			// It must be stored before a run that it started.
			c.do(latest(row.At.Add(-grain), c.begin), script.Action{Answer: &script.JobAnswer{Job: c.job(job), Question: question, Text: cmp.Or(c.numbered("answer", row.Text), "Yes.")}})
		}
	}
}

// addNeedMoves adds how the owner closed or snoozed each item. An item keeps only the last such move.
func (c *capture) addNeedMoves() {
	ended := map[messages.JobID][]messages.Run{}
	for _, run := range c.runs {
		if !run.EndedAt.IsZero() && !run.StartedAt.IsZero() {
			ended[run.Job] = append(ended[run.Job], run)
		}
	}
	for _, runs := range ended {
		slices.SortStableFunc(runs, func(a, b messages.Run) int { return a.EndedAt.Compare(b.EndedAt) })
	}
	needs := make([]messages.Attention, 0, len(c.needs))
	for _, id := range sortedKeys(c.needs) {
		needs = append(needs, c.needs[id])
	}
	slices.SortStableFunc(needs, func(a, b messages.Attention) int { return a.CreatedAt.Compare(b.CreatedAt) })
	openAtStart := 0
	for _, need := range needs {
		source, replayed := c.source(need)
		if !replayed || need.CreatedAt.After(c.end) {
			continue
		}
		if c.wasOpenAtStart(need) {
			openAtStart++
		}
		c.addMovesOn(need, source, ended[need.Job])
	}
	c.leaveOut(openAtStart, "Items that were already open at the start; one that repeats has its line at the first repeat")
}

func (c *capture) addMovesOn(need messages.Attention, source messages.Source, runs []messages.Run) {
	snoozedUntil := cmp.Or(need.SnoozedUntil, need.ReturnedAt)
	if need.State != messages.AttentionAcknowledged && snoozedUntil.IsZero() || need.UpdatedAt.Before(c.begin) {
		return
	}
	move := script.NeedMove{Source: source}
	if script.NamedByKey(need) {
		move.About, move.Status = c.foldKey(need.Key), need.Status
	}
	if !snoozedUntil.IsZero() {
		at := earliest(need.UpdatedAt, snoozedUntil.Add(-2*grain))
		if first := slices.IndexFunc(runs, func(run messages.Run) bool {
			return run.Attention == need.ID && (run.Telling == messages.FoldedSnoozed || run.Telling == messages.Returned)
		}); first >= 0 {
			at = runs[first].EndedAt.Add(-grain)
		}
		snooze := move
		snooze.Snooze = max(between(at, snoozedUntil), messages.Duration(grain))
		c.do(at, script.Action{Need: &snooze})
	}
	if need.State == messages.AttentionAcknowledged {
		c.do(c.closedAt(need, runs), script.Action{Need: &move})
	}
}

// closedAt is when to close an item. An outcome takes a moment to reach a real Master Chief and none
// in the replay, so a run that had ended and was still on its way must come after the closing here too.
func (c *capture) closedAt(need messages.Attention, runs []messages.Run) time.Time {
	at, floor := need.UpdatedAt, need.CreatedAt.Add(grain)
	count, _ := slices.BinarySearchFunc(runs, at.Add(grain), func(run messages.Run, at time.Time) int { return run.EndedAt.Compare(at) })
	for _, run := range slices.Backward(runs[:count]) {
		if run.Attention == need.ID || run.EndedAt.Before(need.CreatedAt) {
			floor = run.EndedAt.Add(grain)
			break
		}
		wouldClear := need.HoldsFailure() && run.Status.Recovers() && !slices.Contains(run.KeptOpen, need.ID)
		if wouldClear || c.needs[run.Attention].CreatedAt.After(need.UpdatedAt) {
			at = run.EndedAt.Add(-grain)
		}
	}
	return latest(at, floor)
}
