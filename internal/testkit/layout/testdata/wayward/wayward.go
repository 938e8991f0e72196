// Package wayward does each thing that an actor may not, and two that it may.
package wayward

import (
	"maps"
	"slices"
	"sync"
)

type counts map[string]int

func wayward(seen counts, group *sync.WaitGroup, a, b chan int) {
	go clear(seen)
	group.Go(func() {})
	for range seen {
	}
	_ = slices.Collect(maps.Keys(seen))
	select {
	case <-a:
	case <-b:
	}

	for range slices.Sorted(maps.Keys(seen)) {
	}
	for range []int{1} {
	}
}
