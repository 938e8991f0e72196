package worker

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	longPoll = 30 * time.Second
	// holdPoll is shorter, because neither a reply on a blocked item nor the end of a hold sends an envelope.
	holdPoll   = 2 * time.Second
	retryPause = time.Second
	// stopTimeout bounds the calls that follow a stop.
	stopTimeout = 3 * time.Second
	// maxBlocked keeps a broken command from blocking the whole backlog.
	maxBlocked = 3
)

// Loop hands Coop items to a command, one at a time. It remembers nothing, and
// asks the node what it holds, so a restart or a lost answer loses no item.
type Loop struct {
	Session
	Command []string
	// Clones has the repositories of a worker on another machine. The one with no name is for any project.
	Clones map[messages.ProjectName]string
	// Progress is the time between progress reports.
	Progress time.Duration
	// Once ends the loop after one result that the engine does not send back.
	Once bool
	// Say tells whoever runs the worker what it is doing.
	Say func(format string, args ...any)

	// worktrees is the name of this session's directory of worktrees.
	worktrees string
}

// Run works until ctx ends or the session is retired. Once it has enrolled, it waits out a node that is down.
func (l *Loop) Run(ctx context.Context) error {
	if err := l.checkClones(ctx); err != nil {
		return err
	}
	node, err := l.Find()
	if err != nil {
		return err
	}
	unlock, err := l.Lock(node.Key, l.Command)
	if err != nil {
		return err
	}
	defer unlock()
	l.worktrees = digest(node.Key, l.Name)
	enrollment, err := l.Enroll(ctx)
	if err != nil {
		return err
	}
	l.Say("Enrolled as %s (%s, session %s). Waiting for work.", enrollment.ID, enrollment.Worker, l.Name)
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		_, _ = l.Leave(ctx)
	}()
	for ctx.Err() == nil {
		reported, err := l.step(ctx)
		switch {
		case reported && l.Once:
			return nil
		case errors.Is(err, errRetired):
			l.Say("This session was retired, so it stops.")
			l.removeWorktrees(ctx, nil)
			return nil
		case client.StatusOf(err) == http.StatusConflict:
			l.Say("%v", err)
		case err != nil && ctx.Err() == nil:
			return err
		}
	}
	return nil
}

// step does one piece of work, or waits for some.
func (l *Loop) step(ctx context.Context) (reported bool, err error) {
	binding, err := retryUntilAnswered(ctx, l, func() (messages.Binding, error) { return l.next(ctx) })
	if err != nil || binding.ID == "" {
		return false, err
	}
	reported, err = l.work(ctx, binding)
	if reported && l.Once && binding.Checkout != nil {
		return !l.comesBack(ctx, binding), nil
	}
	return reported, err
}

// comesBack waits for the engine's check of a hold's work, and reports whether that sent it back.
func (l *Loop) comesBack(ctx context.Context, hold messages.Binding) bool {
	for {
		item, err := retryUntilAnswered(ctx, l, func() (messages.ItemDetail, error) { return l.Item(ctx, hold.Item) })
		if err != nil || item.BindingID != hold.ID {
			return false
		}
		if item.Obligation.Cause != messages.CauseVerifying || item.NewestVerification().Obstacle != "" {
			return hasNews(item)
		}
		_, _ = l.Inbox(ctx, holdPoll, false)
	}
}

// next prefers what the session holds already to new work. If there is neither, it waits a while and returns no binding.
func (l *Loop) next(ctx context.Context) (messages.Binding, error) {
	held, err := l.Held(ctx)
	if err != nil {
		return messages.Binding{}, err
	}
	l.removeWorktrees(ctx, held)
	blocked := 0
	for _, item := range held {
		if needsRun(item) {
			return l.Accept(ctx, item.Binding.ID, item.Binding.Generation, item.Revision)
		}
		if lastReport(item, item.BindingID).Kind == messages.WorkBlocked {
			blocked++
		}
	}
	mayClaim := blocked < maxBlocked
	if mayClaim {
		binding, err := l.Claim(ctx, "")
		if client.StatusOf(err) != http.StatusNotFound {
			return binding, err
		}
	}
	wait := longPoll
	if len(held) > 0 {
		wait = holdPoll
	}
	_, err = l.Inbox(ctx, wait, mayClaim)
	return messages.Binding{}, err
}

// needsRun reports whether a held item was sent to the worker, left unfinished by it, or answered by the owner.
func needsRun(item messages.ItemDetail) bool {
	last, cause := lastReport(item, item.BindingID), item.Obligation.Cause
	switch {
	case cause == messages.CauseLanding:
		return false
	case hasNews(item):
		return true
	case last.Kind == messages.WorkBlocked:
		return last.Text == stoppedText || cause == messages.CauseSilence || slices.ContainsFunc(item.Replies, func(reply messages.ItemReply) bool {
			return reply.Author == messages.Owner && reply.At.After(last.At)
		})
	}
	return last.Kind != messages.WorkFinal || cause == messages.CauseSilence
}

// hasNews reports whether the item has an envelope that its worker has yet to accept.
func hasNews(item messages.ItemDetail) bool {
	envelope := item.Envelope
	return envelope != nil && envelope.State != messages.EnvelopeAccepted && envelope.State != messages.EnvelopeWithdrawn
}

// lastReport is the newest report under a hold, or the zero one.
func lastReport(item messages.ItemDetail, hold messages.BindingID) messages.WorkReport {
	for _, report := range slices.Backward(item.Reports) {
		if report.Binding == hold {
			return report
		}
	}
	return messages.WorkReport{}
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
		guard.Sleep(ctx, retryPause)
	}
}
