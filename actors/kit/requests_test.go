package kit_test

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// keeper runs the functions that it is sent, and never answers a request.
type keeper struct{ *kit.Self }

func newKeeper(self *kit.Self) kit.Actor { return keeper{self} }

func (keeper) Start() {}

func (k keeper) Receive(message any) {
	if run, ok := message.(func(*kit.Self)); ok {
		run(k.Self)
	}
}

// family is a keeper and its child, run on the test's goroutine.
type family struct {
	*kit.System
	loop     actortest.Loop
	fuse     actortest.Fuse
	child    *kit.Child
	question messages.Reply[bool]
	answer   error
}

func newFamily(t *testing.T) *family {
	t.Helper()
	f := &family{answer: errors.New("no answer")}
	f.question.OnReply(func(_ bool, err error) { f.answer = err })
	store, err := persistence.Open("store", persistence.Options{FS: vfs.NewMem(), Around: f.fuse.Around})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Abandon() })
	f.System = kit.Start(kit.Env{
		Store: store, Dispatcher: &f.loop, Clock: &f.loop, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler), Halt: func(error) {},
	}, kit.Service{Address: messages.Courier, New: newKeeper})
	f.inParent(func(self *kit.Self) { f.child = self.Spawn("child", newKeeper, nil) })
	return f
}

func (f *family) inParent(run func(*kit.Self)) {
	f.Send(messages.Courier, run)
	f.loop.Settle()
}

func (f *family) inChild(run func(*kit.Self)) {
	f.child.Send(run)
	f.loop.Settle()
}

func TestARequestThatCannotBeAnsweredIsRefused(t *testing.T) {
	crash := func(*kit.Self) { panic("oops") }
	places := map[string]func(*family){
		"held by a child": func(f *family) { f.child.Send(&f.question) },
		"waiting for a child's restart": func(f *family) {
			f.inChild(crash)
			f.child.Send(&f.question)
		},
	}
	fates := map[string]func(*family){
		"the parent restarts": func(f *family) { f.inParent(crash) },
		"the child stops":     func(f *family) { f.inParent(func(*kit.Self) { f.child.Stop() }) },
		"the node stops":      func(f *family) { f.Stop() },
		"the store fails": func(f *family) {
			f.fuse.DieAfter(0)
			f.inParent(hand("lost"))
		},
	}
	cases := map[string]func(*family){
		"held by an actor that restarts": func(f *family) {
			f.Send(messages.Courier, &f.question)
			f.inParent(crash)
		},
	}
	for fate, strike := range fates {
		for place, ask := range places {
			cases[place+" when "+fate] = func(f *family) {
				ask(f)
				f.loop.Settle()
				strike(f)
			}
		}
		cases["sent after "+fate] = func(f *family) {
			strike(f)
			f.loop.Pass(time.Minute)
			f.child.Send(&f.question)
		}
	}
	for name, happen := range cases {
		t.Run(name, func(t *testing.T) {
			f := newFamily(t)
			happen(f)
			f.loop.Pass(time.Minute)
			if messages.RefusalOf(f.answer) != messages.Unavailable {
				t.Errorf("the request got: %v", f.answer)
			}
		})
	}
}

// worker is busy until its timer fires.
type worker struct {
	keeper
	done bool
}

func (w *worker) Start()     { w.After(time.Second, func() { w.done = true }) }
func (w *worker) Busy() bool { return !w.done }

func TestDrainingWaitsForWorkAndNotForTimers(t *testing.T) {
	for name, c := range map[string]struct {
		begin func(*kit.Self)
		takes time.Duration
	}{
		"a timer": {func(self *kit.Self) { self.After(time.Hour, func() {}) }, 0},
		"a call that leads to another": {func(self *kit.Self) {
			slow := func(d time.Duration, done func(bool)) messages.Cancel {
				return self.Clock.After(d, func() { done(true) })
			}
			kit.Call(self, slow, time.Second, func(bool) {
				self.Later(func() { kit.Call(self, slow, time.Second, func(bool) {}) })
			})
		}, 2 * time.Second},
		"a busy worker": {func(self *kit.Self) {
			self.Spawn("worker", func(self *kit.Self) kit.Actor { return &worker{keeper: keeper{self}} }, nil)
		}, time.Second},
		"a restart": {func(*kit.Self) { panic("oops") }, 50 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFamily(t)
			f.child.Send(c.begin)
			var drained []time.Duration
			f.DrainThen(func() { drained = append(drained, f.loop.Wall.Sub(time.Time{})) })
			f.loop.Pass(2 * time.Hour)
			if len(drained) != 1 || drained[0] != c.takes {
				t.Errorf("drained after %v, want %v", drained, c.takes)
			}
		})
	}
}
