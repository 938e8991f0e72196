package world

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const (
	// doorTimeout is how long the wake door's client waits for an answer that is lost.
	doorTimeout = 10 * time.Second
	// readAfterThaw is how long a result that came during a freeze takes to read. Timers take no time, so they come first.
	readAfterThaw = 50 * time.Millisecond
	// hungQueue is longer than the node waits for a queue.
	hungQueue  = messages.Duration(90 * time.Second)
	retryAfter = 40 * time.Second
)

// answerLater delivers a call's result, unless the call killed the node.
func (w *World) answerLater(fault script.Fault, takes messages.Duration, deliver func()) messages.Cancel {
	if fault == script.Crash {
		return func() {}
	}
	var cancel messages.Cancel
	cancel = w.kernel.After(w.delay(takes), func() {
		if w.kernel.Thawing() {
			cancel = w.kernel.After(readAfterThaw, deliver)
		} else {
			deliver()
		}
	})
	return func() { cancel() }
}

func (w *World) tool(request messages.ToolRequest, done func(messages.ToolResult)) messages.Cancel {
	w.kernel.Record("tool", request.Call)
	w.check.ToolCalled(request)
	w.tally.Add("tools.ran")
	answer := w.answer(find(w.scenario.Tools, request.Call.Arguments, request.Call.Name, ""))
	result := messages.ToolResult{Text: cmp.Or(spoken(answer), "Done."), Failed: answer.Exit != 0}
	return w.answerLater(w.strike(answer.Fault), answer.Takes, func() { done(result) })
}

func (w *World) touchQueues(answer script.Answer, by messages.RunID) {
	if answer.Drafts != "" {
		w.draft(answer.Drafts, "d"+w.next(), by)
	}
	if pending := w.queues[answer.Revises]; len(pending) > 0 {
		w.draft(answer.Revises, slices.Min(slices.Collect(maps.Keys(pending))), by)
	}
}

func (w *World) draft(queue, id string, by messages.RunID) {
	if w.queues[queue] == nil {
		w.queues[queue] = map[string]int{}
	}
	w.queues[queue][id]++
	w.kernel.Record("draft", queue+"/"+id)
	w.check.DraftChanged(queue, by)
}

func (w *World) snapshot(queue messages.Queue, done func(messages.Snapshot)) messages.Cancel {
	var takes messages.Duration
	if w.strike("", script.QueueHang) != "" {
		takes = hungQueue
	}
	snapshot := messages.Snapshot{Drafts: map[string]string{}}
	for id, revision := range w.queues[queue.Name] {
		snapshot.Drafts[id] = strconv.Itoa(revision)
	}
	if w.strike("", script.QueueOutage) != "" {
		snapshot = messages.Snapshot{Error: "connection refused"}
	}
	return w.answerLater("", takes, func() { done(snapshot) })
}

var sendResults = map[script.Fault]messages.SendResult{
	"":                      {Outcome: messages.SendSent},
	script.Crash:            {Outcome: messages.SendSent},
	script.ChannelDown:      {Outcome: messages.SendUnreachable, Error: "connection refused"},
	script.ChannelError:     {Outcome: messages.SendRetry, Error: "the service answered 500"},
	script.ChannelUncertain: {Outcome: messages.SendUncertain, Error: "the service did not answer in time"},
	script.ChannelRefusal:   {Outcome: messages.SendRefused, Error: "the service answered 400"},
	script.ChannelRateLimit: {Outcome: messages.SendUnreachable, Error: "the service answered 429", RetryAfter: retryAfter},
}

// Attempt is an attempt to send, as the trace shows it.
type Attempt struct {
	ID      messages.DeliveryID  `json:"id"`
	Channel messages.Channel     `json:"channel"`
	Part    int                  `json:"part"`
	Outcome messages.SendOutcome `json:"outcome"`
	Arrived bool                 `json:"arrived"`
	Notice  messages.Notice      `json:"notice"`
}

func (w *World) send(send messages.Send, done func(messages.SendResult)) messages.Cancel {
	lines := find(w.scenario.Channels, send.Notice.Body, string(send.Notice.Channel), "")
	answer := w.answer(lines)
	fault := answer.Fault
	if fault != script.Crash {
		fault = w.strike(fault, script.ChannelFaults...)
	}
	result := sendResults[fault]
	if lines != nil {
		result.Parts = lines.Parts
	}
	if result.Outcome == messages.SendSent && send.Notice.Channel.Info().Listens {
		result.Ref = string(send.ID) + "/" + strconv.Itoa(send.Part)
	}
	arrives := result.Outcome == messages.SendSent || result.Outcome == messages.SendUncertain && w.whims.IntN(3) > 0
	w.kernel.Record("send", Attempt{send.ID, send.Notice.Channel, send.Part, result.Outcome, arrives, send.Notice})
	w.check.SendStarted(send, arrives)
	w.tally.Add("outbox.attempts")
	if arrives {
		w.tally.Add("outbox.arrived")
	}
	if fault == script.Crash {
		w.strike(fault)
	}
	return w.answerLater(fault, answer.Takes, func() {
		w.check.SendEnded(send, result)
		done(result)
	})
}

// wakeDoor stands for the door's HTTP hop. A request that has left arrives
// whether or not its caller still waits, so it cannot be cancelled.
func (w *World) wakeDoor(call messages.WakeCall, done func(messages.WakeAnswer)) messages.Cancel {
	w.kernel.Record("wake_call", call)
	knock := func(answered func(messages.Wake, error)) {
		machine.Request(w.node, messages.Ledger, call.ForLedger(), answered)
	}
	fault := w.strike("", script.WakeRequestLost, script.WakeResponseLost, script.WakeRepeated)
	if !call.StatusOnly {
		w.check.WakeSubmitted(call.Request)
		w.meddle(call.Request)
	}
	if fault == script.WakeResponseLost || fault == script.WakeRepeated {
		w.kernel.After(w.delay(0)*time.Duration(1+w.whims.IntN(10)), func() { knock(func(messages.Wake, error) {}) })
	}
	if fault == script.WakeRequestLost || fault == script.WakeResponseLost {
		return w.kernel.After(doorTimeout, func() { done(messages.WakeAnswer{Err: errors.New("the wake door did not answer")}) })
	}
	w.kernel.After(w.delay(0)/10, func() {
		knock(func(wake messages.Wake, err error) {
			if w.node.Running() {
				done(messages.WakeAnswer{Wake: wake, Err: err})
			}
		})
	})
	return func() {}
}
