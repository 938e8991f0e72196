package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
)

const (
	// The two sides take blocks in turn, so that both meet the same noise.
	block  = 100
	blocks = 40
	// windowTurns is more than it takes to fill the default window and start summaries.
	windowTurns = 200
)

func (l *lab) warmNode(dir string) *server {
	node := l.startNode(dir)
	for range windowTurns {
		node.say("master")
	}
	return node
}

func (l *lab) timeTurns(node, floor *server) (ofNode, ofFloor samples) {
	var calls [][][]byte
	for range block {
		calls = append(calls, l.model.record(func() { ofNode.time(func() { node.say("master") }) }))
	}
	l.model.teach(floor, calls)
	for range block {
		l.model.record(func() { ofFloor.time(func() { floor.say("master") }) })
	}
	return ofNode, ofFloor
}

func timeReports(node, floor *server) (ofNode, ofFloor samples) {
	return timeBlock(node.postReport), timeBlock(floor.postReport)
}

func timeBlock(do func()) (took samples) {
	for range block {
		took.time(do)
	}
	return took
}

func repeat(times int, pair func() (samples, samples)) (first, second samples) {
	for range times {
		a, b := pair()
		first, second = append(first, a...), append(second, b...)
	}
	return first, second
}

func (l *lab) turn() []figure {
	node, floor := l.warmNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	ofNode, ofFloor := repeat(blocks, func() (samples, samples) { return l.timeTurns(node, floor) })
	return []figure{
		within("a turn, p50", ofNode.percentile(50), ofFloor.percentile(50), 1.35),
		within("a turn, p99", ofNode.percentile(99), ofFloor.percentile(99), 2),
	}
}

func (l *lab) report() []figure {
	node, floor := l.startNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	ofNode, ofFloor := repeat(blocks, func() (samples, samples) { return timeReports(node, floor) })
	return []figure{within("a report, p50", ofNode.percentile(50), ofFloor.percentile(50), 1.3)}
}

func (l *lab) throughput() (figures []figure) {
	const rounds, turnsEach = 20, 10
	for _, conversations := range []int{16, 64} {
		node, floor := l.startNode(l.dataDir("")), l.startFloor(l.dataDir(""))
		var ofNode, ofFloor time.Duration
		round := func(on *server, total *time.Duration) [][]byte {
			began := time.Now()
			defer func() { *total += time.Since(began) }()
			return l.model.record(func() {
				var talkers sync.WaitGroup
				for talker := range conversations {
					talkers.Go(func() {
						for range turnsEach {
							on.say(fmt.Sprint("talk-", talker))
						}
					})
				}
				talkers.Wait()
			})
		}
		for range rounds {
			l.model.teach(floor, slices.Collect(slices.Chunk(round(node, &ofNode), 1)))
			round(floor, &ofFloor)
		}
		rate := func(total time.Duration) string {
			return fmt.Sprintf("%.0f", float64(rounds*turnsEach*conversations)/total.Seconds())
		}
		share := 100 * float64(ofFloor) / float64(ofNode)
		figures = append(figures, figure{
			fmt.Sprintf("turns a second, %d conversations", conversations), rate(ofNode), rate(ofFloor), fmt.Sprintf("%.0f%%", share), "55%", share >= 55,
		})
		l.stopAll()
	}
	return figures
}

// crowd compares the owner's turns while 1,000 prompt jobs run with those just before they fell due.
func (l *lab) crowd() []figure {
	const jobs, rounds = 1000, 5
	node := l.warmNode(l.dataDir(""))
	var idle, busy samples
	for round := range rounds {
		due := time.Now().Add(8 * time.Second).Truncate(time.Second)
		for job := range jobs {
			node.post("/v1/jobs", map[string]string{
				"id": fmt.Sprint("job-", round, "-", job), "schedule": "at " + due.Format(time.RFC3339), "prompt": question, "notify": "chief",
			})
		}
		for time.Now().Before(due) {
			idle.time(func() { node.say("master") })
		}
		for first := true; first || node.status().Jobs.Running > 0; first = false {
			for range 10 {
				busy.time(func() { node.say("master") })
			}
		}
	}
	return []figure{within("the owner's turn while 1,000 jobs fall due, p99 (floor: idle)", busy.percentile(99), idle.percentile(99), 3)}
}

func (s *server) status() (status api.Status) {
	check(json.Unmarshal(s.send(http.MethodGet, "/v1/status", nil), &status))
	return status
}
