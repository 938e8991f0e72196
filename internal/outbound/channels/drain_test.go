package channels_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// backlog is a node whose webhook is down, with messages queued for it.
type backlog struct {
	*nodetest.Node
	b       *testing.B
	up      atomic.Bool
	arrived atomic.Int64
}

func newBacklog(b *testing.B) *backlog {
	queued, model := &backlog{b: b}, modeltest.New(b, modeltest.Say("Yes."))
	model.Forget()
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if queued.up.Load() {
			queued.arrived.Add(1)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	b.Cleanup(hook.Close)
	queued.Node = nodetest.Start(b, model.Config()+"channels:\n  webhook: {url: "+hook.URL+"}\n")
	return queued
}

func (q *backlog) fill(count int) {
	q.up.Store(false)
	q.arrived.Store(0)
	batch := q.Store.Batch()
	for range count {
		batch.Hand(messages.Notice{Channel: messages.Webhook, Kind: messages.NoticeResult, Body: "The inbox is empty."}.Handover())
	}
	if err := batch.Commit(); err != nil {
		q.b.Fatal(err)
	}
	q.Restart()
	nodetest.Eventually(q.b, "every message is queued", func() bool {
		return persistence.Handovers.Count(q.Store, persistence.Range{Limit: 1}) == 0
	})
}

func (q *backlog) release() {
	q.up.Store(true)
	q.Send(messages.Courier, messages.ChannelWorks{Channel: messages.Webhook})
}

// BenchmarkDrain is linear if a message costs the same at each size.
func BenchmarkDrain(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			queued := newBacklog(b)
			for b.Loop() {
				b.StopTimer()
				queued.fill(count)
				b.StartTimer()
				queued.release()
				nodetest.Eventually(b, "the outbox drains", func() bool { return queued.arrived.Load() == int64(count) })
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/message")
		})
	}
}

// BenchmarkTurnsDuringADrain times the owner's turns with no backlog, behind a stuck one and beside a draining one.
func BenchmarkTurnsDuringADrain(b *testing.B) {
	const count, turns = 10_000, 100
	queued, conversation := newBacklog(b), 0
	measure := func(unit string) {
		// Each set starts with no history, so that all replay the same.
		conversation++
		took := make([]time.Duration, turns)
		for i := range took {
			began := time.Now()
			nodetest.Call[messages.Turn](b, queued.Owner, "POST", fmt.Sprintf("/v1/conversations/c%d/turns?wait=true", conversation),
				map[string]string{"text": "Are you there?"})
			took[i] = time.Since(began)
		}
		slices.Sort(took)
		b.ReportMetric(float64(took[turns/2].Microseconds()), unit)
	}
	for b.Loop() {
		measure("µs/turn-idle")
		queued.fill(count)
		measure("µs/turn-stuck")
		queued.release()
		measure("µs/turn-draining")
		if queued.arrived.Load() == count {
			b.Fatal("the drain ended before the turns did")
		}
		nodetest.Eventually(b, "the outbox drains", func() bool { return queued.arrived.Load() == count })
	}
}
