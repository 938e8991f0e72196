package main

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type chatCmd struct {
	Conversation messages.ConversationID `short:"c" default:"master" help:"The conversation."`
}

func (c *chatCmd) Run(a *app) error {
	node, err := a.client()
	if err != nil {
		return err
	}
	needs, err := client.Get[client.List[messages.Need]](a.ctx, node, "/v1/attention")
	if err != nil {
		return err
	}
	a.notef("Talking in %s. Open in Needs you: %d. Ctrl-D leaves; Ctrl-C stops the answer and leaves.\n", c.Conversation, len(needs.Items))
	keyboard := readLines(a)
	talk := &exchange{app: a, node: node, conversation: c.Conversation}
	talk.onApproval = func(approval messages.Approval) { askApproval(a, node, keyboard, approval) }
	for {
		a.notef("> ")
		line, open := keyboard.next(a.ctx)
		if !open {
			a.notef("\n")
			return nil
		}
		if line == "" {
			continue
		}
		err := talk.run(a.ctx, "", line)
		if errors.Is(err, client.ErrNoNode) {
			return err
		}
		if err != nil {
			a.notef("! %s\n", oneLine(err.Error()))
		}
	}
}

// askApproval takes anything but a clear yes as a no.
func askApproval(a *app, node *client.Client, keyboard lines, approval messages.Approval) {
	a.notef("\nRun this exact call?\n%s\n[y]es, [a]lways or [n]o: ", callBlock(approval))
	choice, _ := keyboard.next(a.ctx)
	path, body := client.Path("/v1/attention/%s/approve", approval.ID), approveBody{}
	switch strings.ToLower(choice) {
	case "y", "yes":
	case "a", "always":
		body.Always = true
	default:
		path = client.Path("/v1/attention/%s/ack", approval.ID)
	}
	if _, err := client.Post[messages.Need](a.ctx, node, path, body); err != nil && a.ctx.Err() == nil {
		a.notef("! %s\n", oneLine(err.Error()))
	}
}

// lines is standard input, read so that a signal can end the wait.
type lines <-chan string

func readLines(a *app) lines {
	typed := make(chan string)
	go func() {
		defer close(typed)
		for input := bufio.NewReader(a.stdin); ; {
			line, err := input.ReadString('\n')
			if line != "" {
				typed <- strings.TrimSpace(line)
			}
			if err != nil {
				return
			}
		}
	}()
	return typed
}

func (l lines) next(ctx context.Context) (string, bool) {
	select {
	case line, open := <-l:
		return line, open
	case <-ctx.Done():
		return "", false
	}
}
