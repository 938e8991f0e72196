package main

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/client/worker"
	"github.com/pippa-runtime/pippa/messages"
)

type coopCommands struct {
	Coop coopCmd `cmd:"" group:"Coop" help:"The ledger of delegated work, for you and for workers."`
	MCP  mcpCmd  `cmd:"" name:"mcp" group:"Coop" help:"Offer a worker's verbs to an agent, over MCP on standard input and output."`
}

type coopCmd struct {
	Add     coopAddCmd     `cmd:"" group:"Items" help:"Add an item."`
	List    coopListCmd    `cmd:"" group:"Items" default:"withargs" aliases:"ls" help:"List items."`
	Show    coopShowCmd    `cmd:"" group:"Items" help:"Show an item and its history."`
	Reply   coopReplyCmd   `cmd:"" group:"Items" help:"Write a reply on an item."`
	Edit    coopEditCmd    `cmd:"" group:"Items" help:"Change an item. Its worker is sent the new revision."`
	Bind    coopBindCmd    `cmd:"" group:"Reviews" help:"Let the Coop chief review work."`
	Unbind  coopUnbindCmd  `cmd:"" group:"Reviews" help:"Stop its reviews."`
	Decide  coopDecideCmd  `cmd:"" group:"Reviews" help:"Record a decision yourself."`
	Approve coopApproveCmd `cmd:"" group:"Reviews" help:"Accept an item's change to protected files."`
	Runs    coopRunsCmd    `cmd:"" group:"Reviews" help:"List the newest review runs."`
	Workers coopWorkersCmd `cmd:"" group:"Reviews" help:"List enrolled sessions."`
	Work    coopWorkCmd    `cmd:"" group:"Workers" help:"Take items and hand each to a command."`
	Enroll  coopEnrollCmd  `cmd:"" group:"Workers" help:"Let a session be given work."`
	Claim   coopClaimCmd   `cmd:"" group:"Workers" help:"Take an item."`
	Inbox   coopInboxCmd   `cmd:"" group:"Workers" help:"Fetch what was sent to a session."`
	Accept  coopAcceptCmd  `cmd:"" group:"Workers" help:"Accept an envelope's revision."`
	Report  coopReportCmd  `cmd:"" group:"Workers" help:"Report progress, blocked or final."`
}

// coop makes the calls that need no session.
func (a *app) coop() worker.Session { return worker.Session{Find: a.client} }

type coopAddCmd struct {
	Title []string          `arg:"" help:"What is to be done, in a line."`
	Body  string            `help:"The details." placeholder:"TEXT"`
	Kind  messages.ItemKind `help:"task, or todo: closed only once every reply is answered." default:"task"`
	Needs []messages.ItemID `help:"Items that must be done first." placeholder:"ITEM"`
}

func (c *coopAddCmd) Run(a *app) error {
	item, err := a.coop().Add(a.ctx, messages.NewItem{Title: strings.Join(c.Title, " "), Body: c.Body, Kind: c.Kind, Needs: c.Needs})
	if err != nil {
		return err
	}
	return a.show(item, func() { a.printf("Added %s: %s\n", item.ID, item.Title) })
}

type coopListCmd struct {
	State string `help:"Only those that are open, held, done, closed or abandoned." placeholder:"STATE"`
}

func (c *coopListCmd) Run(a *app) error {
	items, err := listAll(a, "/v1/coop/items?state="+url.QueryEscape(strings.ToLower(c.State)),
		func(item messages.ItemDetail) messages.ItemID { return item.ID })
	if err != nil {
		return err
	}
	return a.show(items, func() {
		if len(items.Items) == 0 {
			a.printf("No items. Add one with `pippa coop add TITLE`.\n")
			return
		}
		rows := [][]any{{"ID", "STATE", "WORKER", "WAITS FOR", "TITLE"}}
		for _, item := range items.Items {
			rows = append(rows, []any{item.ID, item.State, holderOf(item), waitOf(item), item.Title})
		}
		a.table(rows...)
	})
}

type coopReplyCmd struct {
	Item messages.ItemID `arg:""`
	Text []string        `arg:""`
}

func (c *coopReplyCmd) Run(a *app) error {
	reply, err := a.coop().Reply(a.ctx, c.Item, strings.Join(c.Text, " "))
	if err != nil {
		return err
	}
	return a.show(reply, func() { a.printf("Added %s to %s.\n", reply.ID, reply.Item) })
}

type coopEditCmd struct {
	Item  messages.ItemID    `arg:""`
	Title *string            `placeholder:"TEXT" help:"The new title."`
	Body  *string            `placeholder:"TEXT" help:"The new details."`
	Kind  *messages.ItemKind `placeholder:"KIND" help:"task or todo."`
	Needs *string            `placeholder:"ITEM,..." help:"All that must be done first; empty for nothing."`
}

func (c *coopEditCmd) Run(a *app) error {
	patch := messages.ItemPatch{Title: c.Title, Body: c.Body, Kind: c.Kind}
	if c.Needs != nil {
		patch.Needs = &[]messages.ItemID{}
		for id := range strings.FieldsSeq(strings.ReplaceAll(*c.Needs, ",", " ")) {
			*patch.Needs = append(*patch.Needs, messages.ItemID(id))
		}
	}
	item, err := call[messages.ItemDetail](a, http.MethodPatch, client.Path("/v1/coop/items/%s", c.Item), patch)
	if err != nil {
		return err
	}
	return a.show(item, func() { a.printf("%s is at revision %d: %s\n", item.ID, item.Revision, item.Title) })
}
