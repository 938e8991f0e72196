package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// tally counts what the kills had to spare, and what they cut off.
type tally map[string]int

func (t tally) add(more tally) {
	for what, count := range more {
		t[what] += count
	}
}

// audit holds the store against what the clients, the model, the jobs and the
// webhook saw. Once the node has settled, all that was acknowledged has also ended.
func (l *load) audit(settled bool) tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	seen := tally{}
	l.inspect(func(r persistence.Reader) {
		l.auditTurns(r, settled, seen)
		l.auditLines(r, seen)
		l.auditRuns(r, settled, seen)
		l.auditTriggers(r, settled, seen)
		l.auditCoop(r, seen)
		l.auditLandings(r, settled, seen)
		l.auditSends(r, seen)
		if aside, found := persistence.First(persistence.SetAside.Scan(r, persistence.Range{})); found {
			l.tb.Errorf("work was set aside: %+v", aside)
		}
	})
	if l.tb.Failed() {
		l.tb.Fatalf("the node's last log:\n%s", l.serving.stderr.String())
	}
	return seen
}

func (l *load) auditTurns(r persistence.Reader, settled bool, seen tally) {
	for _, told := range slices.Concat(l.turns[:]...) {
		stored, found := persistence.Turns.Get(r, messages.Owner.Scope(told.Text))
		switch {
		case !found, told.State.Ended() && (stored.State != told.State || stored.Reply != told.Reply):
			l.tb.Errorf("the turn %s was acknowledged as %s, and is now %q", told.Text, told.State, stored.State)
		case stored.State == messages.TurnFailed, stored.State == messages.TurnDone && stored.Reply != "heard "+told.Text:
			l.tb.Errorf("the turn %s is %s: %s%s", told.Text, stored.State, stored.Reply, stored.Error)
		case settled && !stored.State.Ended():
			l.tb.Errorf("the turn %s never ended", told.Text)
		}
		seen["turns "+string(stored.State)]++
	}
	for turn, calls := range l.modelCalls {
		if calls > 1 {
			l.tb.Errorf("%s reached the model %d times", turn, calls)
		}
	}
}

// auditLines counts by the rows' own text, which a report or an item has to itself.
func (l *load) auditLines(r persistence.Reader, seen tally) {
	lines := map[string]int{}
	for row := range persistence.Rows.Scan(r, persistence.Under(messages.Master)) {
		if row.Kind != messages.RowReport {
			continue
		}
		seen["lines"]++
		about, _, _ := strings.Cut(row.Text, ":")
		if !strings.HasPrefix(about, "report-") {
			about = string(row.Run) + row.Link
		}
		lines[about]++
		if lines[about] > 1 && (row.Run != "" || strings.HasPrefix(about, "report-") || strings.HasPrefix(about, "/coop/items/")) {
			l.tb.Errorf("told twice: %s", row.Text)
		}
	}
	for number := range l.reports {
		if lines[reportName(number)] == 0 {
			l.tb.Errorf("%s was acknowledged and has no line", reportName(number))
		}
	}
	for _, id := range l.acked {
		if item, found := persistence.Attention.Get(r, id); !found || item.State == messages.AttentionOpen {
			l.tb.Errorf("%s was acknowledged and is %q", id, item.State)
		}
	}
	seen["reports"] = l.reports
}

// executed lists the runs whose command began.
func (l *load) executed() []string {
	// No command may have run yet.
	ran, _ := os.ReadFile(filepath.Join(l.dir, "workspace", "ran"))
	return strings.Fields(string(ran))
}

func (l *load) auditRuns(r persistence.Reader, settled bool, seen tally) {
	executed := l.executed()
	if distinct := slices.Compact(slices.Sorted(slices.Values(executed))); len(distinct) < len(executed) {
		l.tb.Errorf("a run's command ran twice: %s", executed)
	}
	for _, id := range executed {
		if !persistence.Runs.Has(r, id) {
			l.tb.Errorf("%s ran with no claim on disk", id)
		}
	}
	for _, id := range l.runs {
		if !persistence.Runs.Has(r, id) {
			l.tb.Errorf("%s was acknowledged and is lost", id)
		}
	}
	for run := range persistence.Runs.Scan(r, persistence.Range{}) {
		if settled && !run.State.Ended() {
			l.tb.Errorf("%s is still %s", run.ID, run.State)
		}
		seen["runs"]++
		if run.Failure == messages.FailNodeDeath {
			seen["runs cut off"]++
		}
		if run.HasSlot() {
			seen["runs from slots"]++
		}
	}
}

func (l *load) auditCoop(r persistence.Reader, seen tally) {
	for _, id := range l.items {
		if !persistence.Items.Has(r, id) {
			l.tb.Errorf("%s was acknowledged and is lost", id)
		}
	}
	for _, report := range l.blocked {
		if !persistence.WorkReports.Has(r, report.Item, report.ID) {
			l.tb.Errorf("%s on %s was acknowledged and is lost", report.ID, report.Item)
		}
	}
	for review := range persistence.Reviews.Scan(r, persistence.Range{}) {
		seen["wakes "+string(review.State)]++
	}
}

// auditSends allows a repeat only where the outbox says that it could not know, and then under the same id.
func (l *load) auditSends(r persistence.Reader, seen tally) {
	queued := map[messages.Notice]messages.DeliveryID{}
	for delivery := range persistence.Outbox.Scan(r, persistence.Range{}) {
		posts := l.posts[delivery.ID]
		if posts > delivery.Attempts || posts == 0 && delivery.State == messages.DeliverySent {
			l.tb.Errorf("%s is %s after %d attempts, and arrived %d times", delivery.ID, delivery.State, delivery.Attempts, posts)
		}
		if other, twice := queued[delivery.Notice]; twice {
			l.tb.Errorf("%s and %s are the same message", other, delivery.ID)
		}
		queued[delivery.Notice] = delivery.ID
		seen["sends"]++
		if posts > 1 {
			seen["sends repeated after a kill"]++
		}
	}
	for id := range l.posts {
		if !persistence.Outbox.Has(r, id) {
			l.tb.Errorf("%s was sent and is not in the outbox", id)
		}
	}
}
