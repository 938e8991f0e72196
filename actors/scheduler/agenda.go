package scheduler

import (
	"cmp"
	"container/heap"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
	"github.com/pippa-runtime/pippa/messages"
)

const unlisted = -1

// entry is what the scheduler keeps of a job in memory.
type entry struct {
	id messages.JobID
	// slots is nil while the job cannot fire.
	slots  *schedule.Schedule
	anchor time.Time
	cursor time.Time
	next   time.Time
	// place is the entry's index in the agenda, or unlisted.
	place     int
	unknown   bool
	after     messages.JobID
	token     messages.Token
	createdAt time.Time
	// expects is set for a job that expects pings. Its next is then the moment at which it is late.
	expects *expectation
}

// agenda is a heap of the jobs that have a next slot, so that a tick touches only those that are due.
type agenda []*entry

func (a agenda) Len() int { return len(a) }

func (a agenda) Less(i, j int) bool {
	return cmp.Or(a[i].next.Compare(a[j].next), cmp.Compare(a[i].id, a[j].id)) < 0
}

func (a agenda) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	a[i].place, a[j].place = i, j
}

func (a *agenda) Push(pushed any) {
	job := pushed.(*entry)
	job.place = len(*a)
	*a = append(*a, job)
}

func (a *agenda) Pop() any {
	last := len(*a) - 1
	job := (*a)[last]
	*a, job.place = (*a)[:last], unlisted
	return job
}

func (a agenda) dueBy(now time.Time) (*entry, bool) {
	if len(a) == 0 || a[0].next.After(now) {
		return nil, false
	}
	return a[0], true
}

// plan puts the job on the agenda at its first slot after its cursor, if it has one.
func (a *agenda) plan(job *entry) {
	a.drop(job)
	if job.slots == nil {
		return
	}
	job.next = job.slots.Next(job.cursor, job.anchor)
	if job.expects != nil {
		job.next = trigger.Deadline(job.next, job.expects.started, job.expects.grace)
	}
	if !job.next.IsZero() {
		heap.Push(a, job)
	}
}

func (a *agenda) drop(job *entry) {
	if job.place != unlisted {
		heap.Remove(a, job.place)
	}
}
