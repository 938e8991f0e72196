package worker

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	longPoll = 30 * time.Second
	// replyPoll is shorter, because a reply on a blocked item sends no envelope.
	replyPoll  = 2 * time.Second
	retryPause = time.Second
	// stopTimeout bounds the calls that follow a stop.
	stopTimeout = 3 * time.Second
	// maxBlocked keeps a broken command from blocking the whole backlog.
	maxBlocked = 3
)

// Loop hands Coop items to a command, one at a time.
type Loop struct {
	Session
	Command []string
	// Progress is the time between progress reports.
	Progress time.Duration
	// Once ends the loop after one result.
	Once bool
	// Say tells whoever runs the worker what it is doing.
	Say func(format string, args ...any)

	blocked []blockedHold
}

// blockedHold is work that waits for the owner to reply.
type blockedHold struct {
	messages.Binding
	lastReply messages.SourceID
}

// Run works until ctx ends. Once it has enrolled, it waits out a node that is down.
func (l *Loop) Run(ctx context.Context) error {
	enrollment, err := l.Enroll(ctx)
	if err != nil {
		return err
	}
	l.Say("Enrolled as %s (%s, session %s). Waiting for work.", enrollment.ID, enrollment.Worker, l.Name)
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		// A session that still holds work stays enrolled, for the Coop chief to decide on.
		_, _ = l.Leave(ctx)
	}()
	for ctx.Err() == nil {
		reported, err := l.step(ctx)
		switch {
		case reported && l.Once:
			return nil
		case client.StatusOf(err) == http.StatusConflict:
			l.Say("%v", err)
		case err != nil && ctx.Err() == nil:
			return err
		}
	}
	return nil
}

// step does one piece of work, or waits for some. What was sent to this
// session comes first, then what the owner has answered, then new work.
func (l *Loop) step(ctx context.Context) (reported bool, err error) {
	for _, find := range []func(context.Context) (messages.Binding, error){l.dispatched, l.answered, l.claimed} {
		binding, err := retryUntilAnswered(ctx, l, func() (messages.Binding, error) { return find(ctx) })
		if err != nil {
			return false, err
		}
		if binding.ID != "" {
			return l.work(ctx, binding)
		}
	}
	wait := longPoll
	if len(l.blocked) > 0 {
		wait = replyPoll
	}
	_, err = retryUntilAnswered(ctx, l, func() (client.List[messages.Envelope], error) { return l.Inbox(ctx, wait, len(l.blocked) < maxBlocked) })
	return false, err
}

func (l *Loop) dispatched(ctx context.Context) (messages.Binding, error) {
	inbox, err := l.Inbox(ctx, 0, false)
	if err != nil || len(inbox.Items) == 0 {
		return messages.Binding{}, err
	}
	envelope := inbox.Items[0]
	return l.Accept(ctx, envelope.Binding, envelope.Generation, envelope.Revision)
}

func (l *Loop) answered(ctx context.Context) (messages.Binding, error) {
	for _, hold := range slices.Clone(l.blocked) {
		item, err := l.Item(ctx, hold.Item)
		switch {
		case err != nil:
			return messages.Binding{}, err
		case item.BindingID != hold.ID:
			l.unblock(hold.ID)
		case ownersLastReply(item) != hold.lastReply:
			return hold.Binding, nil
		}
	}
	return messages.Binding{}, nil
}

func (l *Loop) unblock(id messages.BindingID) {
	l.blocked = slices.DeleteFunc(l.blocked, func(hold blockedHold) bool { return hold.ID == id })
}

func ownersLastReply(item messages.ItemDetail) messages.SourceID {
	for _, reply := range slices.Backward(item.Replies) {
		if reply.Author == messages.Owner {
			return reply.ID
		}
	}
	return ""
}

func (l *Loop) claimed(ctx context.Context) (messages.Binding, error) {
	if len(l.blocked) >= maxBlocked {
		return messages.Binding{}, nil
	}
	binding, err := l.Claim(ctx, "")
	if client.StatusOf(err) == http.StatusNotFound {
		err = nil
	}
	return binding, err
}

// retryUntilAnswered repeats a call until the node answers it or ctx ends.
func retryUntilAnswered[T any](ctx context.Context, l *Loop, call func() (T, error)) (T, error) {
	for tries := 0; ; tries++ {
		value, err := call()
		status := client.StatusOf(err)
		if err == nil || ctx.Err() != nil || status != 0 && status < http.StatusInternalServerError {
			return value, err
		}
		if tries == 0 {
			l.Say("The node does not answer. Trying again until it does.")
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
}
