package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/messages"
)

// maxResultBytes fits in a request even if every byte has to be escaped.
const maxResultBytes = 64 << 10

var errRevised = errors.New("the item was edited")

// work runs the command on one hold, and reports its result unless the item was edited or taken away first.
func (l *Loop) work(ctx context.Context, binding messages.Binding) (reported bool, err error) {
	l.unblock(binding.ID)
	item, err := retryUntilAnswered(ctx, l, func() (messages.ItemDetail, error) { return l.Item(ctx, binding.Item) })
	if err != nil || item.Revision != binding.Revision {
		return false, err
	}
	if err := l.report(ctx, binding, messages.WorkProgress, fmt.Sprintf("Started on revision %d.", binding.Revision)); err != nil {
		return false, err
	}
	l.Say("Working on %s: %s", item.ID, item.Title)
	result, err := l.runWatched(ctx, binding, item)
	switch {
	case ctx.Err() != nil:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		return false, l.report(ctx, binding, messages.WorkBlocked, "This worker was stopped before it finished. Another can take the item.")
	case errors.Is(err, errRevised):
		l.Say("%s was edited. Starting again.", item.ID)
		return false, nil
	case err != nil:
		return false, err
	}
	kind, text := outcomeOf(result)
	if err := l.report(ctx, binding, kind, text); err != nil {
		return false, err
	}
	if kind == messages.WorkBlocked {
		l.blocked = append(l.blocked, blockedHold{binding, ownersLastReply(item)})
	}
	l.Say("Reported %s on %s.", kind, item.ID)
	return true, nil
}

func (l *Loop) report(ctx context.Context, binding messages.Binding, kind messages.WorkReportKind, text string) error {
	_, err := retryUntilAnswered(ctx, l, func() (messages.WorkReport, error) {
		return l.Report(ctx, binding.Item, messages.NewWorkReport{Binding: binding.ID, Generation: binding.Generation, Kind: kind, Text: text})
	})
	return err
}

// runWatched ends the command early, and says why, if the item is edited or given to another.
func (l *Loop) runWatched(ctx context.Context, binding messages.Binding, item messages.ItemDetail) (messages.CommandResult, error) {
	ctx, stop := context.WithCancelCause(ctx)
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop(nil)
	watchers.Go(func() { stop(l.reportProgress(ctx, binding)) })
	watchers.Go(func() { stop(l.awaitRevision(ctx, binding)) })

	program := exec.CommandContext(ctx, l.Command[0], l.Command[1:]...)
	program.Stdin = strings.NewReader(assignment(item))
	program.Env = append(os.Environ(), "PIPPA_SESSION="+l.Name, "PIPPA_ITEM="+string(item.ID), "PIPPA_TITLE="+item.Title,
		"PIPPA_BINDING="+string(binding.ID), fmt.Sprint("PIPPA_GENERATION=", binding.Generation), fmt.Sprint("PIPPA_REVISION=", binding.Revision))
	result := command.RunProgram(ctx, program)
	return result, context.Cause(ctx)
}

func (l *Loop) reportProgress(ctx context.Context, binding messages.Binding) error {
	for began := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(l.Progress):
		}
		text := fmt.Sprintf("Still running after %s.", time.Since(began).Round(time.Second))
		if err := l.report(ctx, binding, messages.WorkProgress, text); err != nil {
			return err
		}
	}
}

func (l *Loop) awaitRevision(ctx context.Context, binding messages.Binding) error {
	for {
		inbox, err := retryUntilAnswered(ctx, l, func() (client.List[messages.Envelope], error) { return l.Inbox(ctx, longPoll, false) })
		if err != nil {
			return err
		}
		if slices.ContainsFunc(inbox.Items, func(envelope messages.Envelope) bool { return envelope.Binding == binding.ID }) {
			return errRevised
		}
	}
}

// assignment is the item as Markdown, with what blocked earlier tries and what was replied.
func assignment(item messages.ItemDetail) string {
	type note struct {
		at   time.Time
		text string
	}
	var notes []note
	for _, report := range item.Reports {
		if report.Kind == messages.WorkBlocked {
			notes = append(notes, note{report.At, fmt.Sprintf("## %s was blocked\n\n%s", report.Worker, report.Text)})
		}
	}
	for _, reply := range item.Replies {
		notes = append(notes, note{reply.At, fmt.Sprintf("## Reply from %s\n\n%s", reply.Author, reply.Text)})
	}
	slices.SortStableFunc(notes, func(a, b note) int { return a.at.Compare(b.at) })
	text := []string{strings.TrimSpace("# " + item.Title + "\n\n" + item.Body)}
	for _, note := range notes {
		text = append(text, note.text)
	}
	return strings.Join(text, "\n\n") + "\n"
}

func outcomeOf(result messages.CommandResult) (messages.WorkReportKind, string) {
	stdout, stderr := strings.TrimSpace(result.Stdout), strings.TrimSpace(result.Stderr)
	if result.Failure == "" {
		return messages.WorkFinal, command.Cut(cmp.Or(stdout, stderr, "The command succeeded and printed nothing."), maxResultBytes)
	}
	printed := strings.TrimSpace(stdout + "\n" + stderr)
	return messages.WorkBlocked, command.Cut(strings.TrimSpace(printed+"\n\n("+result.Failure+")"), maxResultBytes)
}
