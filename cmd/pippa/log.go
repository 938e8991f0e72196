package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type logCmd struct {
	Conversation messages.ConversationID `arg:"" optional:"" default:"master" help:"The conversation; a job's is cron:job:ID."`
	Follow       bool                    `short:"f" help:"Keep printing rows as they come. With --json, one row a line."`
	Last         int                     `short:"n" default:"100" help:"How many of the newest rows to show; 0 for all."`
	List         bool                    `help:"List the conversations."`
}

func (c *logCmd) Run(a *app) error {
	if c.List {
		return listConversations(a)
	}
	node, err := a.client()
	if err != nil {
		return err
	}
	if c.Follow {
		return c.follow(a, node)
	}
	rows, err := c.read(a)
	if err != nil {
		return err
	}
	return a.show(rows, func() {
		if len(rows.Items) == 0 {
			a.notef("Nothing has been said in %s yet.\n", c.Conversation)
		}
		for _, row := range rows.Items {
			printRow(a, row)
		}
	})
}

func (c *logCmd) read(a *app) (client.List[messages.Row], error) {
	path := client.Path("/v1/conversations/%s/rows", c.Conversation)
	return listNewest(a, path, max(c.Last, 0), func(row messages.Row) messages.Seq { return row.Seq })
}

// follow subscribes before it reads, so that no row falls between the two.
func (c *logCmd) follow(a *app, node *client.Client) error {
	events, err := node.Events(a.ctx, url.Values{"conversation": {string(c.Conversation)}})
	if err != nil {
		return err
	}
	defer events.Close()
	rows, err := c.read(a)
	var last messages.Seq
	show := func(row messages.Row) {
		switch {
		case row.Seq <= last:
		case a.json:
			line, _ := json.Marshal(row)
			fmt.Fprintf(a.stdout, "%s\n", line)
		default:
			printRow(a, row)
		}
		last = max(last, row.Seq)
	}
	for _, row := range rows.Items {
		show(row)
	}
	for err == nil {
		event, lost := events.Next()
		switch {
		case a.ctx.Err() != nil:
			return nil
		case lost != nil:
			return fmt.Errorf("the node at %s closed the stream; run this again once it is back", node.URL)
		case event.Name == "row":
			err = decoded(event, show)
		}
	}
	return err
}

func printRow(a *app, row messages.Row) {
	text := strings.TrimSpace(row.Text)
	for _, file := range row.Attachments.List() {
		text = strings.TrimSpace(text + "\n(attached: " + file.Path + ")")
	}
	if row.Kind == messages.RowToolCall || row.Kind == messages.RowToolResult {
		text = fmt.Sprintf("%s %.200s", row.Tool, oneLine(text))
	}
	if row.Plain != "" {
		_, link, _ := strings.Cut(row.Text, " [open](")
		text = row.Plain + " [open](" + link
	}
	if row.Answers != nil {
		text += "\n(answering: " + oneLine(row.Answers.Text) + ")"
	}
	head := fmt.Sprintf("%s  %-8s ", a.when(row.At), speaker(row))
	a.printf("%s%s\n", head, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(head))))
}

func speaker(row messages.Row) string {
	switch {
	case row.Kind == messages.RowUser && row.Origin == messages.FromOwner:
		return "you"
	case row.Kind == messages.RowUser:
		return string(row.Origin)
	case row.Kind == messages.RowAssistant && row.Failed:
		return "partial"
	case row.Kind == messages.RowAssistant:
		return "pippa"
	case row.Reminder:
		return "reminder"
	case row.Kind == messages.RowToolCall:
		return "tool"
	case row.Kind == messages.RowToolResult:
		return "result"
	default:
		return string(row.Kind)
	}
}

func listConversations(a *app) error {
	all, err := listAll(a, "/v1/conversations", func(c messages.Conversation) messages.ConversationID { return c.ID })
	if err != nil {
		return err
	}
	return a.show(all, func() {
		rows := [][]any{{"CONVERSATION", "ROWS", "LAST"}}
		for _, conversation := range all.Items {
			rows = append(rows, []any{conversation.ID, conversation.Rows, conversation.UpdatedAt})
		}
		a.table(rows...)
	})
}
