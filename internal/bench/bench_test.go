package main

import (
	"bytes"
	"slices"
	"testing"
)

func labFor(tb testing.TB) *lab {
	l := newLab()
	tb.Cleanup(l.close)
	return l
}

func TestTheFloorMakesTheNodesOwnCalls(t *testing.T) {
	l := labFor(t)
	node, floor := l.startNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	twoTurns := func(s *server) [][]byte { return l.model.record(func() { sayToMaster(s); sayToMaster(s) }) }
	ofNode := twoTurns(node)
	l.model.teach(floor, slices.Collect(slices.Chunk(ofNode, 1)))
	if ofFloor := twoTurns(floor); len(ofNode) != 2 || !slices.EqualFunc(ofNode, ofFloor, bytes.Equal) {
		t.Errorf("the node called with %q, and the floor with %q", ofNode, ofFloor)
	}
}

// compare times a block on each side for each iteration, and reports the medians.
func compare(b *testing.B, against string, pair func() (samples, samples)) {
	var measured, base samples
	for b.Loop() {
		first, second := pair()
		measured, base = append(measured, first...), append(base, second...)
	}
	b.ReportMetric(float64(measured.percentile(50)), "ns/op")
	b.ReportMetric(float64(measured.percentile(50))/float64(base.percentile(50)), "x-"+against)
}

func BenchmarkTurn(b *testing.B) {
	l := labFor(b)
	node, floor := l.warmNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	compare(b, "floor", func() (samples, samples) { return l.timeTurns(node, floor) })
}

func BenchmarkReport(b *testing.B) {
	l := labFor(b)
	node, floor := l.startNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	compare(b, "floor", func() (samples, samples) { return timeReports(node, floor) })
}

func BenchmarkTurnAfter100000Rows(b *testing.B) {
	l := labFor(b)
	long, short := l.warmNode(l.withRows(100_000)), l.warmNode(l.withRows(1000))
	compare(b, "1000-rows", func() (samples, samples) { return timeOnBoth(long, short, sayToMaster) })
}

// BenchmarkTurnAfter10000Turns really has them, with all their summaries.
func BenchmarkTurnAfter10000Turns(b *testing.B) {
	l := labFor(b)
	old, young := l.startNode(l.dataDir("")), l.warmNode(l.dataDir(""))
	var largest [10]int
	for turn := range 10_000 {
		for _, call := range l.model.record(func() { sayToMaster(old) }) {
			largest[turn/1000] = max(largest[turn/1000], len(call))
		}
	}
	compare(b, "young-node", func() (samples, samples) { return timeOnBoth(old, young, sayToMaster) })
	b.ReportMetric(float64(largest[0]), "max-bytes-in-first-1000")
	b.ReportMetric(float64(largest[9]), "max-bytes-in-last-1000")
}
