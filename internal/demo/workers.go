package demo

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/client/worker"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// workTime is how long a worker pretends that a step takes.
	workTime = 1500 * time.Millisecond

	// blockedTitle is the item whose worker stops to ask the owner.
	blockedTitle = "Move the photo library to the new disk"
	finalReport  = "Done in commit " + sampleCommit + ". " + finalQuote + " (I am a scripted worker, and changed nothing.)"
	finalQuote   = "All 212 tests pass."
	sampleCommit = "4f2a9c1"
)

func (d *Demo) startCoop(ctx context.Context, owner *client.Client) error {
	var added []messages.ItemID
	for _, item := range []messages.NewItem{
		{Title: "Fix the redirect after signing in", Body: "It should return to the page that was asked for, and not to the home page."},
		{Title: blockedTitle, Body: "Keep the folder names as they are."},
		{Title: "Add a dark theme to the recipe site"},
		{Title: "Wipe and sell the old disk", Kind: messages.ItemTodo},
	} {
		if item.Kind == messages.ItemTodo {
			item.Needs = added[1:2]
		}
		stored, err := client.Post[messages.Item](ctx, owner, "/v1/coop/items", item)
		if err != nil {
			return err
		}
		added = append(added, stored.ID)
	}
	for i, name := range []messages.Sender{"builder", "archivist"} {
		if err := d.startWorker(ctx, name, added[i]); err != nil {
			return err
		}
	}
	if err := d.startLiar(ctx, owner); err != nil {
		return err
	}
	_, err := client.Do[messages.CoopRole](ctx, owner, http.MethodPut, "/v1/coop/chief", messages.RoleTerms{})
	return err
}

func (d *Demo) startLiar(ctx context.Context, owner *client.Client) error {
	if d.shop == "" {
		return nil
	}
	item, err := client.Post[messages.Item](ctx, owner, "/v1/coop/items", messages.NewItem{Title: lyingTitle, Body: "Add a test for it.", Project: shopProject})
	if err != nil {
		return err
	}
	return d.startWorker(ctx, "hasty", item.ID)
}

// scriptedWorker claims one item, and then does what the Coop chief assigns to it.
type scriptedWorker struct {
	worker.Session
	shop shop
}

func (d *Demo) startWorker(ctx context.Context, name messages.Sender, first messages.ItemID) error {
	api, err := d.newClient(name, messages.RoleWorker)
	if err != nil {
		return err
	}
	w := scriptedWorker{worker.Session{Name: "scripted", Find: func() (*client.Client, error) { return api, nil }}, d.shop}
	binding, err := w.Claim(ctx, first)
	if err != nil {
		return err
	}
	// A refusal means that the owner took the work away, which is theirs to do.
	attempt := func(step func() error) {
		if err := step(); err != nil {
			d.log.Debug("a scripted worker was turned down", "worker", name, "error", err)
		}
	}
	work := func(binding messages.Binding) {
		d.workers.Go(func() { attempt(func() error { return w.work(ctx, binding) }) })
	}
	work(binding)
	d.workers.Go(func() {
		for pause(ctx) {
			attempt(func() error { return w.acceptDispatches(ctx, work) })
		}
	})
	return nil
}

func (w scriptedWorker) acceptDispatches(ctx context.Context, work func(messages.Binding)) error {
	inbox, err := w.Inbox(ctx, 30*time.Second, false)
	for _, envelope := range inbox.Items {
		binding, err := w.Accept(ctx, envelope.Binding, envelope.Generation, envelope.Revision)
		if err != nil {
			return err
		}
		work(binding)
	}
	return err
}

func (w scriptedWorker) work(ctx context.Context, binding messages.Binding) error {
	item, err := w.Item(ctx, binding.Item)
	if err != nil {
		return err
	}
	if err := w.report(ctx, binding, messages.WorkProgress, "I have read the item, and started on it."); err != nil {
		return err
	}
	if item.Title == blockedTitle && !ownerReplied(item) {
		err = w.report(ctx, binding, messages.WorkBlocked, "The new disk already has a folder called Photos. Merge into it, or keep both?")
		for err == nil && !ownerReplied(item) && pause(ctx) {
			item, err = w.Item(ctx, binding.Item)
		}
		if err != nil {
			return err
		}
	}
	if item.Project == "" {
		return w.report(ctx, binding, messages.WorkFinal, finalReport)
	}
	final, err := w.shop.work(ctx, item, binding.Worker)
	if err != nil {
		return err
	}
	return w.send(ctx, binding, final)
}

func ownerReplied(item messages.ItemDetail) bool {
	return slices.ContainsFunc(item.Replies, func(reply messages.ItemReply) bool { return reply.Author == messages.Owner })
}

func (w scriptedWorker) report(ctx context.Context, binding messages.Binding, kind messages.WorkReportKind, text string) error {
	return w.send(ctx, binding, messages.NewWorkReport{Kind: kind, Text: text})
}

func (w scriptedWorker) send(ctx context.Context, binding messages.Binding, report messages.NewWorkReport) error {
	if !pause(ctx) {
		return ctx.Err()
	}
	report.Binding, report.Generation = binding.ID, binding.Generation
	_, err := w.Report(ctx, binding.Item, report)
	return err
}

func pause(ctx context.Context) bool { return guard.Sleep(ctx, workTime) }
