package kernel

import (
	"container/heap"
	"math"
	"time"
)

const never = time.Duration(math.MaxInt64)

type appointment struct {
	at     time.Duration
	serial uint64
	run    func()
	// index is its place in the heap, or -1 once it has left.
	index int
}

// agenda orders what is to happen by time, then by when it was added.
type agenda struct {
	queue  appointments
	serial uint64
}

func (a *agenda) add(at time.Duration, run func()) *appointment {
	a.serial++
	entry := &appointment{at: at, serial: a.serial, run: run}
	heap.Push(&a.queue, entry)
	return entry
}

func (a *agenda) remove(entry *appointment) {
	if entry.index >= 0 {
		heap.Remove(&a.queue, entry.index)
	}
}

func (a *agenda) first() time.Duration {
	if len(a.queue) == 0 {
		return never
	}
	return a.queue[0].at
}

func (a *agenda) pop() func() {
	run := a.queue[0].run
	heap.Pop(&a.queue)
	return run
}

func (a *agenda) clear() {
	for _, entry := range a.queue {
		entry.index = -1
	}
	a.queue = nil
}

type appointments []*appointment

func (q *appointments) Len() int { return len(*q) }

func (q *appointments) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.at < b.at || a.at == b.at && a.serial < b.serial
}

func (q *appointments) Swap(i, j int) {
	list := *q
	list[i], list[j] = list[j], list[i]
	list[i].index, list[j].index = i, j
}

func (q *appointments) Push(value any) {
	if entry, ok := value.(*appointment); ok {
		entry.index = len(*q)
		*q = append(*q, entry)
	}
}

func (q *appointments) Pop() any {
	list := *q
	last := len(list) - 1
	entry := list[last]
	entry.index, list[last] = -1, nil
	*q = list[:last]
	return entry
}
