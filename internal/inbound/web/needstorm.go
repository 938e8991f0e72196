package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/attention"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// A storm's card names this many causes, and its page that many.
	cardCauses = 3
	pageCauses = 12
	// listedFailures is how many of a storm's items its page lists at a time.
	listedFailures = 60
	// mostAtOnce bounds the items that one press acts on, since the page must name each.
	mostAtOnce = 1000
)

// stormGroup is a storm as one entry of "Needs you".
type stormGroup struct {
	view.Storm
	// Causes has the commonest first.
	Causes []stormCause
	Jobs   int
	Latest time.Time
	has    map[messages.AttentionID]bool
}

// stormCause is what some of a storm's items say, and Key what they have in common.
type stormCause struct {
	Key, Text string
	Count     int
	// Varies means that Text is only an example.
	Varies bool
}

// Words is what a list calls it.
func (c stormCause) Words() string {
	if c.Varies {
		return c.Text + ", and the like"
	}
	return c.Text
}

func newStormGroup(storm view.Storm) stormGroup {
	group := stormGroup{Storm: storm, has: map[messages.AttentionID]bool{}}
	for _, notice := range storm.Notices {
		group.has[notice.ID] = true
	}
	places, jobs := map[string]int{}, map[messages.JobID]bool{}
	for _, item := range storm.Failures {
		group.has[item.ID], jobs[item.Job] = true, true
		if item.UpdatedAt.After(group.Latest) {
			group.Latest = item.UpdatedAt
		}
		key := causeKey(item)
		if _, seen := places[key]; !seen {
			places[key] = len(group.Causes)
			group.Causes = append(group.Causes, stormCause{Key: key, Text: rowText(item)})
		}
		cause := &group.Causes[places[key]]
		cause.Count, cause.Varies = cause.Count+1, cause.Varies || cause.Text != rowText(item)
	}
	group.Jobs = len(jobs)
	slices.SortStableFunc(group.Causes, func(a, b stormCause) int { return b.Count - a.Count })
	return group
}

// causeKey is the same for texts that differ only in their words with digits, such as a port or a host's number.
func causeKey(item messages.Attention) string {
	return messages.Digest(attention.WithoutNumbers(item.Words()))[:8]
}

func rowText(item messages.Attention) string {
	return shorten(messages.Printable(item.Words()), rowBytes)
}

// Commonest is the causes that its card has room for.
func (g stormGroup) Commonest() []stormCause { return g.Causes[:min(len(g.Causes), cardCauses)] }

// Rarer counts the causes that [stormGroup.Commonest] leaves out.
func (g stormGroup) Rarer() int { return len(g.Causes) - len(g.Commonest()) }

// Whole is what its buttons act on. The storm's own item goes first, or it would end by itself, and not come back with an undo.
func (g stormGroup) Whole() batchOfNeeds { return batchOf(g.Notices, g.Failures) }

// batchOfNeeds is the items that one press acts on.
type batchOfNeeds struct {
	IDs   string
	Count int
	// Partial means that there are more.
	Partial bool
}

func batchOf(notices, failures []messages.Attention) batchOfNeeds {
	batch := batchOfNeeds{Count: min(len(failures), mostAtOnce), Partial: len(failures) > mostAtOnce}
	var ids []string
	for _, item := range slices.Concat(notices, failures[:batch.Count]) {
		ids = append(ids, string(item.ID))
	}
	batch.IDs = strings.Join(ids, " ")
	return batch
}

type stormPage struct {
	heading
	Storm   stormGroup
	Filters []filterLink
	Chosen  batchOfNeeds
	Rows    []stormRow
	Part    listPart
}

type stormRow struct {
	messages.Attention
	alike int
}

// Said is the start of its exact words.
func (r stormRow) Said() string { return rowText(r.Attention) }

func loadStorm(r *http.Request, store persistence.Reader) (stormPage, error) {
	cause := r.URL.Query().Get("cause")
	loaded := stormPage{heading: heading{"A storm of failures", tabNeeds}, Storm: newStormGroup(view.OpenStorm(store))}
	items, causes := loaded.Storm.Failures, loaded.Storm.Causes
	loaded.Filters = []filterLink{{"All", "/needs/storm", len(items), cause == ""}}
	for _, each := range causes[:min(len(causes), pageCauses)] {
		loaded.Filters = append(loaded.Filters, filterLink{each.Words(), address("/needs/storm", "cause", each.Key), each.Count, each.Key == cause})
	}
	loaded.Chosen = loaded.Storm.Whole()
	if cause != "" {
		items = slices.DeleteFunc(slices.Clone(items), func(item messages.Attention) bool { return causeKey(item) != cause })
		loaded.Chosen = batchOf(nil, items)
	}
	counts := map[string]int{}
	for _, each := range causes {
		counts[each.Key] = each.Count
	}
	var rows []stormRow
	for _, item := range items {
		rows = append(rows, stormRow{item, counts[causeKey(item)]})
	}
	// The odd one out is what a storm would otherwise hide.
	slices.SortStableFunc(rows, func(a, b stormRow) int { return a.alike - b.alike })
	loaded.Part = partOf(len(items), listedFailures, r.URL.Query().Get("page"), "/needs/storm", "cause", cause)
	loaded.Rows = rows[loaded.Part.skipped:loaded.Part.Last]
	return loaded, nil
}
