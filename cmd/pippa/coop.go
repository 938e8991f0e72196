package main

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/client/worker"
	"github.com/pippa-runtime/pippa/messages"
)

type coopCommands struct {
	Coop coopCmd `cmd:"" group:"Coop" help:"The ledger of delegated work, for you and for workers."`
	MCP  mcpCmd  `cmd:"" name:"mcp" group:"Coop" help:"Offer an agent a worker's verbs, or report under an app key, over MCP on standard input and output."`
}

type coopCmd struct {
	Add     coopAddCmd     `cmd:"" group:"Items" help:"Add an item."`
	List    coopListCmd    `cmd:"" group:"Items" default:"withargs" aliases:"ls" help:"List items."`
	Show    coopShowCmd    `cmd:"" group:"Items" help:"Show an item and its history."`
	Reply   coopReplyCmd   `cmd:"" group:"Items" help:"Write a reply on an item."`
	Edit    coopEditCmd    `cmd:"" group:"Items" help:"Change an item. Its worker is sent the new revision."`
	Return  coopReturnCmd  `cmd:"" group:"Items" help:"Send finished work back to its worker."`
	Reopen  coopReopenCmd  `cmd:"" group:"Items" help:"Undo an item's ending."`
	Move    coopMoveCmd    `cmd:"" group:"Items" help:"Give an item to a chosen worker, even if another holds it."`
	Review  coopReviewCmd  `cmd:"" group:"Reviews" help:"Start a review now."`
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

	Project  messages.ProjectName `help:"One of coop.projects. The work is checked, and landed on its branch." placeholder:"NAME"`
	Priority messages.Priority    `help:"urgent, high, normal or low." placeholder:"LEVEL"`
	ID       string               `help:"Any name for this request, so that a retry adds no second item." placeholder:"TEXT"`
}

func (c *coopAddCmd) Run(a *app) error {
	item, err := a.coop().Add(a.ctx, messages.NewItem{
		Title: strings.Join(c.Title, " "), Body: c.Body, Kind: c.Kind, Needs: c.Needs, Project: c.Project, Priority: c.Priority, ID: c.ID,
	})
	if err != nil {
		return err
	}
	return a.show(item, func() { a.printf("Added %s: %s\n", item.ID, item.Title) })
}

type coopListCmd struct {
	State  string `help:"Only those that are open, held, done, closed or abandoned." placeholder:"STATE"`
	Search string `help:"Only those with all these words in their title, body, project or priority." placeholder:"WORDS"`
}

func (c *coopListCmd) Run(a *app) error {
	items, err := listAll(a, "/v1/coop/items?"+url.Values{"state": {strings.ToLower(c.State)}, "search": {c.Search}}.Encode(),
		func(item messages.ItemDetail) messages.ItemID { return item.ID })
	if err != nil {
		return err
	}
	return a.show(items, func() {
		if len(items.Items) == 0 && c.State+c.Search != "" {
			a.printf("No items match.\n")
			return
		}
		if len(items.Items) == 0 {
			a.printf("No items. Add one with `pippa coop add TITLE`.\n")
			return
		}
		rows := [][]any{{"ID", "STATE", "PRIORITY", "WORKER", "SESSION", "WAITS FOR", "TITLE"}}
		for _, item := range items.Items {
			rows = append(rows, []any{
				item.ID, item.State, cmp.Or(item.Priority, messages.PriorityNormal), holderOf(item), cmp.Or(item.Session, "-"), waitOf(item), item.Title,
			})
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

	Project  *messages.ProjectName `placeholder:"NAME" help:"One of coop.projects; empty for none."`
	Priority *messages.Priority    `placeholder:"LEVEL" help:"urgent, high, normal or low."`
	Revision *int                  `placeholder:"N" help:"The revision that you saw. If the item has another, nothing changes."`
}

func (c *coopEditCmd) Run(a *app) error {
	patch := messages.ItemPatch{Title: c.Title, Body: c.Body, Kind: c.Kind, Project: c.Project, Priority: c.Priority, Revision: c.Revision}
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
