package kit_test

import (
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// hasty is a clock on which every timer is due at once.
type hasty struct{}

func (hasty) Now() time.Time { return time.Time{} }

func (hasty) After(_ time.Duration, fire func()) messages.Cancel {
	fire()
	return func() {}
}

// fragile takes notices, and panics on one whose body is "poison". It runs the steps that it is sent.
type fragile struct {
	*kit.Self
	taken chan<- string
}

type step struct {
	messages.Reply[bool]
	run func(*kit.Self)
}

func (*fragile) Start() {}

func (f *fragile) Receive(message any) {
	if request, ok := message.(*step); ok {
		request.run(f.Self)
		request.Answer(true)
	}
}

func (*fragile) Inbox() messages.Inbox { return messages.Inbox{To: messages.Courier} }

func (f *fragile) Take(b *persistence.Batch, handover messages.Handover) {
	if handover.Notice.Body == "poison" {
		panic("cannot take it")
	}
	b.Then(func() { f.taken <- handover.Notice.Body })
}

type bench struct {
	*kit.System
	t        *testing.T
	taken    chan string
	halts    chan error
	diskFull atomic.Bool
}

func start(t *testing.T) *bench {
	t.Helper()
	b := &bench{t: t, taken: make(chan string, 10), halts: make(chan error, 1)}
	store, err := persistence.Open("store", persistence.Options{FS: vfs.NewMem(), Around: func(_ *messages.Commit, write func() error) error {
		if b.diskFull.Load() {
			return errors.New("no space")
		}
		return write()
	}})
	if err != nil {
		t.Fatal(err)
	}
	b.System = kit.Start(kit.Env{
		Store: store, Dispatcher: actor.NewDefaultDispatcher(10), Clock: hasty{}, Metrics: metrics.New(),
		Log: slog.New(slog.DiscardHandler), Random: func() string { return "x" }, Halt: func(err error) { b.halts <- err },
	}, kit.Service{Address: messages.Courier, New: func(self *kit.Self) kit.Actor { return &fragile{self, b.taken} }})
	t.Cleanup(func() {
		<-b.Stop()
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

func (b *bench) do(run func(*kit.Self)) error {
	_, err := kit.Request(b.t.Context(), b, messages.Courier, &step{run: run})
	return err
}

func hand(bodies ...string) func(*kit.Self) {
	return func(self *kit.Self) {
		batch := self.Batch()
		for _, body := range bodies {
			batch.Hand(messages.Notice{Body: body}.Handover())
		}
		self.Commit(batch)
	}
}

func TestAHandoverThatKeepsPanickingIsSetAsideAndReported(t *testing.T) {
	b := start(t)
	if err := b.do(hand("first", "poison", "last")); err != nil {
		t.Fatal(err)
	}
	if first, last := <-b.taken, <-b.taken; first != "first" || last != "last" {
		t.Errorf("took %q and then %q", first, last)
	}
	if err := b.do(func(*kit.Self) {}); err != nil || len(b.taken) > 0 {
		t.Errorf("%d were taken twice; error %v", len(b.taken), err)
	}
	aside, _ := persistence.First(persistence.SetAside.Scan(b.Store, persistence.Range{}))
	reports := persistence.Handovers.Count(b.Store, persistence.Under(messages.Conversations, messages.Master))
	if aside.Handover.Panics != 3 || aside.Reason != "cannot take it" || reports != 1 {
		t.Errorf("set aside %+v, with %d reports", aside, reports)
	}
}

func TestAPanicRefusesItsRequestAndEndsThatLifesTimers(t *testing.T) {
	b := start(t)
	err := b.do(func(self *kit.Self) {
		self.After(0, func() { t.Error("an earlier life's timer fired") })
		panic("oops")
	})
	if messages.RefusalOf(err) != messages.Unavailable {
		t.Errorf("the request got %v", err)
	}
	var reborn bool
	if err := b.do(func(self *kit.Self) { reborn = self.Reborn() }); err != nil || !reborn {
		t.Errorf("reborn %v, error %v", reborn, err)
	}
}

func TestAFailedCommitHaltsTheNodeUnacknowledged(t *testing.T) {
	b := start(t)
	b.diskFull.Store(true)
	if err := b.do(hand("lost")); err == nil {
		t.Error("a failed commit was acknowledged")
	}
	if err := <-b.halts; err.Error() != "no space" {
		t.Errorf("halted with %v", err)
	}
	if err := b.do(func(*kit.Self) { t.Error("an actor took a step after the halt") }); err == nil {
		t.Error("a request was answered after the halt")
	}
}
