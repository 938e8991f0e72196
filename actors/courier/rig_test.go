package courier_test

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors/courier"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// rig runs the courier on one goroutine, with a clock that the test moves and a disk that it can crash.
type rig struct {
	*kit.System
	actortest.Loop
	t        *testing.T
	disk     *vfs.MemFS
	settings messages.Settings
	// answer plays the channels. A zero result is an attempt that never ends.
	answer   func(messages.Send) messages.SendResult
	attempts []attempt
}

type attempt struct {
	messages.Send
	at      time.Time
	outcome messages.SendOutcome
}

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func newRig(t *testing.T, answer func(messages.Send) messages.SendResult) *rig {
	t.Parallel()
	r := &rig{t: t, disk: vfs.NewCrashableMem(), Loop: actortest.Loop{Wall: noon}, answer: answer, settings: messages.Settings{
		Zone:     time.UTC,
		Channels: messages.Channels{Telegram: &messages.TelegramSettings{}, Webhook: &messages.WebhookSettings{}},
	}}
	r.start()
	t.Cleanup(func() { r.must(r.Store.Abandon()) })
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start() {
	store, err := persistence.Open("store", persistence.Options{FS: r.disk})
	r.must(err)
	r.System = kit.Start(kit.Env{
		Store: store, Dispatcher: r, Clock: r, World: messages.World{Send: r.send}, Metrics: metrics.New(),
		Log:      slog.New(slog.NewTextHandler(r.t.Output(), &slog.HandlerOptions{Level: slog.LevelError})),
		Settings: func() *messages.Settings { return &r.settings },
		Random:   func() string { return "nonce" }, Halt: r.must,
	}, kit.Service{Address: messages.Courier, New: courier.New})
	r.Pass(0)
}

// crash keeps only what was synced, and starts the courier on that.
func (r *rig) crash() {
	r.disk = r.disk.CrashClone(vfs.CrashCloneCfg{})
	r.must(r.Store.Abandon())
	r.Kill()
	r.start()
}

func (r *rig) send(send messages.Send, done func(messages.SendResult)) messages.Cancel {
	result := r.answer(send)
	r.attempts = append(r.attempts, attempt{send, r.Wall, result.Outcome})
	if result.Outcome != "" {
		done(result)
	}
	return func() {}
}

func (r *rig) write(change func(*persistence.Batch)) {
	b := r.Store.Batch()
	change(b)
	r.must(b.Commit())
	for _, written := range b.Changes() {
		if handover, ok := written.Record.(messages.Handover); ok {
			r.Send(handover.To, handover)
		}
	}
	r.Pass(0)
}

// hand passes the courier a notice for each body, in one commit.
func (r *rig) hand(channel messages.Channel, kind messages.NoticeKind, bodies ...string) {
	r.write(func(b *persistence.Batch) {
		for _, body := range bodies {
			b.Hand(messages.Notice{Channel: channel, Kind: kind, Body: body}.Handover())
		}
	})
}

func (r *rig) results(bodies ...string) { r.hand(messages.Telegram, messages.NoticeResult, bodies...) }

func ask[T any](r *rig, request messages.Request[T]) (T, error) {
	return actortest.Ask(&r.Loop, r.System, messages.Courier, request)
}

// wantArrived checks the parts that were sent, each as its body and, past the first, its number.
func (r *rig) wantArrived(want ...string) {
	r.t.Helper()
	var got []string
	for _, made := range r.attempts {
		if made.outcome != messages.SendSent {
			continue
		}
		got = append(got, made.Notice.Body)
		if made.Part > 0 {
			got[len(got)-1] += fmt.Sprint("#", made.Part+1)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("arrived: %q, want %q", got, want)
	}
}

func (r *rig) wantEnded(id messages.DeliveryID, state messages.DeliveryState) messages.Delivery {
	r.t.Helper()
	d, _ := persistence.Outbox.Get(r.Store, id)
	if kept := persistence.DeliveryBodies.Has(r.Store, id); d.State != state || !d.Ended() || kept == (state == messages.DeliverySent) {
		r.t.Fatalf("want %s to have ended %s; body kept: %t, record: %+v", id, state, kept, d)
	}
	return d
}

// toMaster is what the courier has left for Master Chief.
func (r *rig) toMaster() []messages.Handover {
	return slices.Collect(persistence.Handovers.Scan(r.Store, persistence.Under(messages.Conversations)))
}

func always(outcome messages.SendOutcome) func(messages.Send) messages.SendResult {
	return func(messages.Send) messages.SendResult { return messages.SendResult{Outcome: outcome, Error: "why"} }
}

// only gives an outcome to messages with one body, and takes all others.
func only(body string, outcome messages.SendOutcome) func(messages.Send) messages.SendResult {
	return func(send messages.Send) messages.SendResult {
		if send.Notice.Body == body {
			return always(outcome)(send)
		}
		return always(messages.SendSent)(send)
	}
}
