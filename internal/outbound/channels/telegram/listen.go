package telegram

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/rules/delivery"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// Telegram holds a poll open for pollWait. One with no answer by pollTimeout is dead.
	pollWait    = 50 * time.Second
	pollTimeout = pollWait + 10*time.Second
	// minPollGap keeps a server that never holds a poll from being asked without pause.
	minPollGap     = 200 * time.Millisecond
	maxPollBackoff = 30 * time.Second
	// maxTries is how often an update is offered to a node that is unavailable.
	maxTries = 5
	// typingEvery is a little under the five seconds that the indicator lasts.
	typingEvery = 4 * time.Second
)

// doorway brings the owner's messages into the node.
type doorway struct {
	*Bot
	node        kit.Sender
	log         *slog.Logger
	pollTimeout time.Duration
	// turnTaken starts the typing indicator.
	turnTaken chan struct{}
	// name is the bot's username, once a command has needed it.
	name string
}

// Listen passes on the messages of the bot's chat until ctx ends.
func (b *Bot) Listen(ctx context.Context, node kit.Sender, log *slog.Logger) {
	b.listen(ctx, node, log, pollTimeout)
}

func (b *Bot) listen(ctx context.Context, node kit.Sender, log *slog.Logger, timeout time.Duration) {
	d := &doorway{Bot: b, node: node, log: log, pollTimeout: timeout, turnTaken: make(chan struct{}, 1)}
	var tasks sync.WaitGroup
	for _, task := range []func(context.Context){d.poll, d.showTyping, d.listCommands} {
		tasks.Go(func() { guard.Task(ctx, log, "Telegram's listener", task) })
	}
	tasks.Wait()
}

// poll confirms an update, by asking for those after it, only once it is on
// disk. The offset is sent once and never kept: after a silent week Telegram's
// ids start again anywhere, and an old offset would swallow a lower one.
func (d *doorway) poll(ctx context.Context) {
	if d.chat() == 0 {
		d.log.Warn("Telegram has no chat yet: to pair yours, send the bot this code", "code", d.code)
	}
	var offset int64
	// held is how many updates at the end of the last poll were left to wait for more of their group.
	held := 0
	for failures := 0; ctx.Err() == nil; {
		began := time.Now()
		updates, failure, ok := d.fetch(ctx, offset)
		offset = 0
		if !ok {
			failures++
			guard.Sleep(ctx, max(min(delivery.Backoff(failures), maxPollBackoff), delivery.Hold(failure))-time.Since(began))
			continue
		}
		failures = 0
		offset, held = d.take(ctx, updates, held)
		if held > 0 {
			guard.Sleep(ctx, partWait)
		} else if len(updates) == 0 {
			guard.Sleep(ctx, minPollGap-time.Since(began))
		}
	}
}

// take handles a poll's updates, and returns the offset that confirms them. It holds back an open group
// until a poll finds it no longer than before. Telegram keeps that group meanwhile, so a crash loses none of it.
func (d *doorway) take(ctx context.Context, updates []gotgbot.Update, heldBefore int) (offset int64, held int) {
	for len(updates) > 0 {
		group, open := d.firstGroup(updates)
		if open && len(group) != heldBefore {
			return offset, len(group)
		}
		if !d.handleWithRetries(ctx, group) {
			break
		}
		offset, updates, heldBefore = group[len(group)-1].UpdateId+1, updates[len(group):], 0
	}
	return offset, 0
}

func (d *doorway) fetch(ctx context.Context, offset int64) ([]gotgbot.Update, messages.SendResult, bool) {
	wait := pollWait
	// Until a poll has worked, ask for an answer at once, so that doctor soon knows.
	if d.LastPoll().IsZero() || d.pollError.Load() != nil {
		wait = 0
	}
	watched, exchange := attempt.Watch(ctx)
	updates, err := d.api.GetUpdatesWithContext(watched, &gotgbot.GetUpdatesOpts{
		Offset: offset, Timeout: int64(wait.Seconds()), AllowedUpdates: []string{"message", "callback_query"},
		RequestOpts: &gotgbot.RequestOpts{Timeout: d.pollTimeout},
	})
	if err == nil {
		d.lastPoll.Store(new(time.Now()))
		if d.pollError.Swap(nil) != nil {
			d.log.Info("Telegram is heard again")
		}
		return updates, messages.SendResult{}, true
	}
	failure := d.failure(err, exchange)
	if ctx.Err() == nil && d.pollError.Swap(&failure.Error) == nil {
		d.log.Warn("Telegram cannot be heard; trying again", "error", failure.Error)
	}
	return nil, failure, false
}

// handleWithRetries reports whether the updates may be confirmed. They may not if the node is stopping.
func (d *doorway) handleWithRetries(ctx context.Context, group []gotgbot.Update) bool {
	for tries := 1; ctx.Err() == nil; tries++ {
		err := d.handle(ctx, group)
		if err != nil && (messages.RefusalOf(err) != messages.Unavailable || tries >= maxTries) {
			err = d.answer(ctx, group[0], say("That was not taken: "+err.Error()))
		}
		if err == nil {
			return true
		}
		guard.Sleep(ctx, min(delivery.Backoff(tries), maxPollBackoff))
	}
	return false
}

// showTyping keeps the indicator up while a turn from this doorway is at work, and not waiting for the owner.
func (d *doorway) showTyping(ctx context.Context) {
	for ctx.Err() == nil {
		var again <-chan time.Time
		if turn, live := d.liveTurn(); live {
			again = time.After(typingEvery)
			if persistence.Approvals.Count(d.store, persistence.Range{Limit: 1}) == 0 {
				// The indicator is a courtesy: if it fails, the answer still comes.
				_, _ = d.api.SendChatActionWithContext(ctx, d.chat(), gotgbot.ChatActionTyping,
					&gotgbot.SendChatActionOpts{MessageThreadId: turn.Doorway.Topic})
			}
		}
		select {
		case <-ctx.Done():
		case <-d.turnTaken:
		case <-again:
		}
	}
}

// liveTurn is the first turn from this doorway that has not ended.
func (d *doorway) liveTurn() (messages.Turn, bool) {
	for turn := range persistence.LiveTurns.Scan(d.store, persistence.Under(messages.Master)) {
		if fromHere(turn) {
			return turn, true
		}
	}
	return messages.Turn{}, false
}

func fromHere(turn messages.Turn) bool {
	return turn.Doorway != nil && turn.Doorway.Source == messages.ViaTelegram
}

// listCommands fills the chat's menu. The commands work without it.
func (d *doorway) listCommands(ctx context.Context) {
	_, _ = d.api.SetMyCommandsWithContext(ctx, []gotgbot.BotCommand{
		{Command: "needs", Description: "What needs you"},
		{Command: "jobs", Description: "Your jobs"},
		{Command: "stop", Description: "Cancel the turn under way"},
		{Command: "help", Description: "What this bot does"},
	}, nil)
}
