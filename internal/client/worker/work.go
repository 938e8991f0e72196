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
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// maxResultBytes fits in a request even if every byte has to be escaped.
	maxResultBytes = 64 << 10
	stoppedText    = "This worker was stopped before it finished. Another can take the item."

	// withWatchdog runs a command beside a process that ends its group if descriptor 3 closes with nothing
	// written. So a worker that is killed outright leaves no command running beside its successor.
	withWatchdog = `( { read -r _ <&3 || { trap '' TERM; kill -TERM 0; sleep 2; kill -KILL 0; }; } & ) >/dev/null 2>&1 </dev/null; exec "$@" 3<&-`
)

var errNews = errors.New("the item was edited or replied to")

// work runs the command on one hold, and reports its result unless the item changed or was taken away first.
func (l *Loop) work(ctx context.Context, binding messages.Binding) (reported bool, err error) {
	// The report comes first, so that any reply which the reading misses counts as one to a running worker.
	if err := l.report(ctx, binding, note(messages.WorkProgress, fmt.Sprintf("Started on revision %d.", binding.Revision))); err != nil {
		return false, err
	}
	item, err := retryUntilAnswered(ctx, l, func() (messages.ItemDetail, error) { return l.Item(ctx, binding.Item) })
	if err != nil || item.Revision != binding.Revision || item.BindingID != binding.ID {
		return false, err
	}
	l.Say("Working on %s: %s", item.ID, item.Title)
	result, err := l.runWatched(ctx, binding, item)
	switch {
	case ctx.Err() != nil:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		return false, l.report(ctx, binding, note(messages.WorkBlocked, stoppedText))
	case errors.Is(err, errNews):
		l.Say("%s was edited or replied to. Starting again.", item.ID)
		return false, nil
	case err != nil:
		return false, err
	}
	if err := l.report(ctx, binding, result); err != nil {
		return false, err
	}
	l.Say("Reported %s on %s.", result.Kind, item.ID)
	return true, nil
}

func note(kind messages.WorkReportKind, text string) messages.NewWorkReport {
	return messages.NewWorkReport{Kind: kind, Text: text}
}

func (l *Loop) report(ctx context.Context, binding messages.Binding, report messages.NewWorkReport) error {
	report.Binding, report.Generation, report.Text = binding.ID, binding.Generation, command.Cut(report.Text, maxResultBytes)
	_, err := retryUntilAnswered(ctx, l, func() (messages.WorkReport, error) { return l.Report(ctx, binding.Item, report) })
	return err
}

// runWatched ends the command early, and says why, if the item changes or the hold ends.
func (l *Loop) runWatched(ctx context.Context, binding messages.Binding, item messages.ItemDetail) (messages.NewWorkReport, error) {
	ctx, stop := context.WithCancelCause(ctx)
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop(nil)
	watchers.Go(func() { stop(l.reportProgress(ctx, binding)) })
	watchers.Go(func() { stop(l.awaitNews(ctx, binding)) })

	result, err := l.attempt(ctx, binding, item)
	if err != nil {
		result = note(messages.WorkBlocked, strings.TrimSpace(result.Text+"\n\n("+err.Error()+")"))
	}
	return result, context.Cause(ctx)
}

// attempt runs the command once, in the hold's worktree if the item has a project.
func (l *Loop) attempt(ctx context.Context, binding messages.Binding, item messages.ItemDetail) (messages.NewWorkReport, error) {
	program := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", withWatchdog, "sh"}, l.Command...)...)
	program.Stdin = strings.NewReader(taskOf(item))
	program.Env = append(os.Environ(), "PIPPA_SESSION="+l.Name, "PIPPA_ITEM="+string(item.ID), "PIPPA_TITLE="+item.Title,
		"PIPPA_BINDING="+string(binding.ID), fmt.Sprint("PIPPA_GENERATION=", binding.Generation), fmt.Sprint("PIPPA_REVISION=", binding.Revision))
	if binding.Checkout == nil {
		return run(program)
	}
	tree, err := l.openWorktree(ctx, binding, firstRun(item))
	if err != nil {
		return messages.NewWorkReport{}, err
	}
	program.Dir = tree.dir
	program.Env = append(program.Env, "PWD="+tree.dir, "PIPPA_PROJECT="+string(tree.Project), "PIPPA_BRANCH="+tree.Branch)
	result, err := run(program)
	err = errors.Join(err, tree.relink())
	if err != nil {
		return result, err
	}
	return tree.deliver(ctx, item, result)
}

// firstRun reports whether the hold has no report but the one that began this run.
func firstRun(item messages.ItemDetail) bool {
	began := lastReport(item, item.BindingID).ID
	return !slices.ContainsFunc(item.Reports, func(report messages.WorkReport) bool { return report.Binding == item.BindingID && report.ID != began })
}

// run returns what the program printed as a final report, which stands only if there is no error.
func run(program *exec.Cmd) (messages.NewWorkReport, error) {
	watched, alive, err := os.Pipe()
	if err != nil {
		return messages.NewWorkReport{}, err
	}
	program.ExtraFiles = []*os.File{watched}
	result := command.RunProgram(program)
	_, _ = alive.WriteString("\n")
	_, _ = alive.Close(), watched.Close()
	stdout, stderr := strings.TrimSpace(result.Stdout), strings.TrimSpace(result.Stderr)
	if result.Failure != "" {
		return note(messages.WorkFinal, strings.TrimSpace(stdout+"\n"+stderr)), errors.New(result.Failure)
	}
	return note(messages.WorkFinal, cmp.Or(stdout, stderr, "The command succeeded and printed nothing.")), nil
}

func (l *Loop) reportProgress(ctx context.Context, binding messages.Binding) error {
	for began := time.Now(); guard.Sleep(ctx, l.Progress); {
		text := fmt.Sprintf("Still running after %s.", time.Since(began).Round(time.Second))
		if err := l.report(ctx, binding, note(messages.WorkProgress, text)); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loop) awaitNews(ctx context.Context, binding messages.Binding) error {
	for {
		inbox, err := retryUntilAnswered(ctx, l, func() (client.List[messages.Envelope], error) { return l.inboxWhile(ctx, binding) })
		if err != nil {
			return err
		}
		if slices.ContainsFunc(inbox.Items, func(envelope messages.Envelope) bool { return envelope.Binding == binding.ID }) {
			return errNews
		}
	}
}
