// Package hidden hides two side effects and a lookup's miss, and has one plain if.
package hidden

func hidden(count int, late bool) {
	if late = true; count > 0 {
	}
	if count++; late {
	}
	job, _ := persistence.Jobs.Get(store, "a")
	if run, found := persistence.Runs.Get(store, job.Last); found {
	}
}
