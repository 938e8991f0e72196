package conversations_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/actors/conversations"
	"github.com/pippa-runtime/pippa/actors/conversations/turn"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/testkit/actortest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// slowDisk runs an actor in a world where a read waits until the test lets it
// happen. Its model calls the status tool once, and then answers.
type slowDisk struct {
	actortest.Loop
	t        *testing.T
	system   *kit.System
	reads    []func()
	briefing func() messages.Briefing
	asked    int
}

var question = messages.TurnSpec{ID: "q", Conversation: messages.Master, Origin: messages.FromOwner, Text: "How are things?"}

func startOnSlowDisk(t *testing.T, build func(*kit.Self) kit.Actor) *slowDisk {
	t.Helper()
	store, err := persistence.Open("store", persistence.Options{FS: vfs.NewMem()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Abandon() })
	d := &slowDisk{t: t, briefing: func() messages.Briefing { return messages.Briefing{} }}
	settings := &messages.Settings{Zone: time.UTC, Models: map[string]messages.Model{"default": {Entry: "default", ContextTokens: 32000}}}
	d.system = kit.Start(kit.Env{
		Store: store, Dispatcher: d, Clock: d, Metrics: metrics.New(), Log: slog.New(slog.DiscardHandler),
		Settings: func() *messages.Settings { return settings },
		World:    messages.World{Model: d.model, Read: d.read, Briefing: func() messages.Briefing { return d.briefing() }},
	}, kit.Service{Address: messages.Conversations, New: build})
	d.Settle()
	return d
}

func (d *slowDisk) model(_ messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
	d.asked++
	if d.asked == 1 {
		done(messages.ModelReply{Calls: []messages.ToolCall{{ID: "1", Name: messages.ToolStatus}}})
	} else {
		done(messages.ModelReply{Text: "All is well."})
	}
	return func() {}
}

func (d *slowDisk) read(read func(), done func(struct{})) messages.Cancel {
	d.reads = append(d.reads, func() {
		read()
		done(struct{}{})
	})
	return func() {}
}

func (d *slowDisk) finishReads(count int) {
	d.t.Helper()
	for range count {
		if len(d.reads) != 1 {
			d.t.Fatalf("%d reads are waiting, want 1", len(d.reads))
		}
		finish := d.reads[0]
		d.reads = nil
		finish()
		d.Settle()
	}
}

func (d *slowDisk) want(request messages.Request[messages.Turn], state messages.TurnState) messages.Turn {
	d.t.Helper()
	got, err := actortest.Ask(&d.Loop, d.system, messages.Conversations, request)
	if err != nil || got.State != state {
		d.t.Fatalf("the turn is %q, want %s: %v %s", got.State, state, err, got.Error)
	}
	return got
}

func TestATurnCanBeCancelledWhileItsReadIsStuck(t *testing.T) {
	for finished, stuck := range []string{"the briefing", "the status tool"} {
		t.Run(stuck, func(t *testing.T) {
			d := startOnSlowDisk(t, conversations.New)
			d.want(&messages.SubmitTurn{Spec: question}, messages.TurnRunning)
			d.finishReads(finished)
			d.want(&messages.CancelTurn{Conversation: messages.Master, ID: question.ID}, messages.TurnCancelled)
			d.finishReads(1)
			if d.asked != finished {
				t.Errorf("the model was asked %d times, want %d", d.asked, finished)
			}
		})
	}
}

func TestAPanicInAReadFailsOnlyItsTurn(t *testing.T) {
	d := startOnSlowDisk(t, conversations.New)
	d.briefing = func() messages.Briefing { panic("oops") }
	d.want(&messages.SubmitTurn{Spec: question}, messages.TurnRunning)
	d.finishReads(1)
	failed := d.want(&messages.AwaitTurn{Conversation: messages.Master, ID: question.ID}, messages.TurnFailed)
	if failed.Failure != messages.FailPanic || !strings.Contains(failed.Error, "oops") {
		t.Errorf("the turn failed with %s: %s", failed.Failure, failed.Error)
	}
}

func TestATaskWithCallbacksHearsThroughThem(t *testing.T) {
	var steps int
	var ending turn.Ending
	task := turn.Task{
		Spec: question, Opening: question.UserRow(time.Time{}),
		Record: func(step turn.Step) {
			steps++
			step.Recorded(step.Rows)
		},
		End: func(last turn.Ending) { ending = last },
	}
	startOnSlowDisk(t, func(self *kit.Self) kit.Actor { return turn.New(self, task) }).finishReads(2)
	if steps != 2 || ending.Reply != "All is well." {
		t.Errorf("%d steps, and then %+v", steps, ending)
	}
}
