package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const listedJobs = 20

// jobFilters are offered in this order. The last is offered only when a job passes it.
var jobFilters = []struct {
	show  view.JobFilter
	label string
}{
	{view.AllJobs, "All"}, {view.FailingJobs, "Failing"}, {view.RunningJobs, "Running"}, {view.PausedJobs, "Paused"},
	{view.UnreachableJobs, "Cannot reach you"}, {view.UnpushedJobs, "Not sent to your phone"},
}

// filterLink narrows a list.
type filterLink struct {
	Label, Link string
	Count       int
	Chosen      bool
}

type jobsPage struct {
	heading
	Words   string
	Show    view.JobFilter
	Filters []filterLink
	Jobs    []jobRow
	Part    listPart
	// Leftovers are the runs that go on although their jobs were removed.
	Leftovers []messages.Run
	Chart     chart
	Zone      string
}

func (s *site) loadJobs(r *http.Request, store persistence.Reader) (jobsPage, error) {
	now, query := time.Now(), r.URL.Query()
	loaded := jobsPage{
		heading: heading{"Jobs", tabJobs}, Words: strings.TrimSpace(query.Get("q")), Show: view.JobFilter(query.Get("show")),
		Leftovers: leftoverRuns(store), Chart: s.chart(store, now), Zone: s.zoneName(),
	}
	found := view.FindJobs(store, s.Settings(), loaded.Words, loaded.Show)
	for _, filter := range jobFilters {
		link := filterLink{
			filter.label, address("/jobs", "q", loaded.Words, "show", string(filter.show)), found.Totals[filter.show], filter.show == loaded.Show,
		}
		if filter.show != view.UnpushedJobs || link.Count > 0 || link.Chosen {
			loaded.Filters = append(loaded.Filters, link)
		}
	}
	loaded.Part = partOf(len(found.Records), listedJobs, query.Get("page"), "/jobs", "q", loaded.Words, "show", string(loaded.Show))
	for _, record := range found.Records[loaded.Part.skipped:loaded.Part.Last] {
		loaded.Jobs = append(loaded.Jobs, s.newJobRow(store, record, now))
	}
	return loaded, nil
}

func leftoverRuns(store persistence.Reader) (runs []messages.Run) {
	for run := range persistence.LiveRuns.Scan(store, persistence.Range{}) {
		if !persistence.Jobs.Has(store, run.Job) {
			runs = append(runs, run)
		}
	}
	return runs
}

// address is a path with those pairs of a name and a value whose value is not empty.
func address(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// listPart is one page of a list whose length is known. First and Last count from one.
type listPart struct {
	First, Last, Total int
	Previous, Next     string
	skipped            int
}

// partOf gives the last page for one past the end, since a list may shrink while it is read.
func partOf(total, size int, page, path string, pairs ...string) listPart {
	asked, _ := strconv.Atoi(page)
	number := max(min(asked, (total+size-1)/size), 1)
	link := func(number int) string { return address(path, append(pairs, "page", strconv.Itoa(number))...) }
	part := listPart{skipped: (number - 1) * size, First: (number-1)*size + 1, Last: min(number*size, total), Total: total}
	if number > 1 {
		part.Previous = link(number - 1)
	}
	if part.Last < total {
		part.Next = link(number + 1)
	}
	return part
}
