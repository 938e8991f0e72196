package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

type sayCmd struct {
	Text         []string                `arg:"" optional:"" help:"What to say; - reads it from standard input."`
	Attach       []string                `short:"a" sep:"none" placeholder:"FILE" help:"A picture, a PDF or a text file to send with it. Repeat it for more."`
	Conversation messages.ConversationID `short:"c" default:"master" help:"The conversation."`
	ID           string                  `help:"An id that makes a repeat harmless."`
}

// Validate is called by kong.
func (c *sayCmd) Validate() error {
	if len(c.Text)+len(c.Attach) == 0 {
		return errors.New(`expected "<text> ..." or --attach`)
	}
	return nil
}

func (c *sayCmd) Run(a *app) error {
	text, err := a.textOrStdin(strings.Join(c.Text, " "))
	if err != nil {
		return err
	}
	node, err := a.client()
	if err != nil {
		return err
	}
	attached, err := a.upload(node, c.Attach)
	if err != nil {
		return err
	}
	talk := &exchange{app: a, node: node, conversation: c.Conversation, attached: attached, onApproval: func(approval messages.Approval) {
		a.notef("\nWaiting for your approval of this exact call:\n%s\nFrom another terminal: pippa approve %s [--always], or pippa ack %[2]s to decline.\n",
			callBlock(approval), approval.ID)
	}}
	return talk.run(a.ctx, c.ID, text)
}

// textOrStdin reads standard input in place of "-".
func (a *app) textOrStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	// Enough to be over the node's limit, which it then names.
	piped, err := io.ReadAll(io.LimitReader(a.stdin, 1<<20+1))
	return string(piped), err
}

// exchange is one turn as a terminal shows it.
type exchange struct {
	*app
	node         *client.Client
	conversation messages.ConversationID
	// attached are paths in the node's workspace.
	attached   []string
	onApproval func(messages.Approval)
	// streamed is the text shown since the last tool call.
	streamed strings.Builder
	// stored is what the node kept of that text.
	stored string
}

type turnBody struct {
	ID          string   `json:"id"`
	Text        string   `json:"text"`
	Doorway     string   `json:"doorway"`
	Attachments []string `json:"attachments,omitempty"`
}

// run submits the turn and shows it until it ends. If ctx ends first, the turn is cancelled.
func (e *exchange) run(ctx context.Context, id, text string) error {
	if id == "" {
		id = strings.ToLower(rand.Text())
	}
	events, err := e.node.Events(ctx, url.Values{"conversation": {string(e.conversation)}})
	if err != nil {
		return err
	}
	defer events.Close()
	turn, err := client.Post[messages.Turn](ctx, e.node, client.Path("/v1/conversations/%s/turns", e.conversation),
		turnBody{ID: id, Text: text, Doorway: messages.ViaCLI, Attachments: e.attached})
	if err != nil {
		return err
	}
	turn, err = e.follow(ctx, events, turn)
	if err != nil {
		return err
	}
	if err := e.show(turn, func() { e.finishAnswer(turn) }); err != nil {
		return err
	}
	if turn.State != messages.TurnDone {
		return errors.New(turn.Error)
	}
	return nil
}

func (e *exchange) follow(ctx context.Context, events *client.Events, turn messages.Turn) (messages.Turn, error) {
	for !turn.State.Ended() {
		event, err := events.Next()
		if ctx.Err() != nil {
			return e.cancel(ctx, turn.ID)
		}
		if err != nil {
			// The node drops a stream that falls behind; the turn goes on.
			return client.Get[messages.Turn](ctx, e.node, client.Path("/v1/turns/%s?wait=true", turn.ID))
		}
		if err := e.handle(event, &turn); err != nil {
			return turn, fmt.Errorf("the node sent a %s event that cannot be read: %w", event.Name, err)
		}
	}
	return turn, nil
}

func (e *exchange) cancel(ended context.Context, id messages.TurnID) (messages.Turn, error) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ended), 5*time.Second)
	defer stop()
	return client.Post[messages.Turn](ctx, e.node, client.Path("/v1/turns/%s/cancel", id), nil)
}

func (e *exchange) handle(event client.Event, turn *messages.Turn) error {
	switch event.Name {
	case "text":
		return decoded(event, func(text messages.Text) {
			if text.Turn == turn.ID && !e.json {
				e.printf("%s", text.Text)
				e.streamed.WriteString(text.Text)
			}
		})
	case "row":
		return decoded(event, func(row messages.Row) {
			if row.Turn == turn.ID && row.Kind == messages.RowAssistant {
				e.stored = row.Text
			}
			if row.Turn == turn.ID && row.Kind == messages.RowToolCall && !e.json {
				e.finishText(e.stored)
				e.notef("· %s %.200s\n", row.Tool, callCell(row.Tool, oneLine(row.Text)))
			}
		})
	case "approval":
		return decoded(event, func(approval messages.Approval) {
			if approval.Turn == turn.ID {
				e.onApproval(approval)
			}
		})
	case "turn":
		return decoded(event, func(changed messages.Turn) {
			if changed.ID == turn.ID {
				*turn = changed
			}
		})
	default:
		return nil
	}
}

func decoded[T any](event client.Event, use func(T)) error {
	var value T
	if err := json.Unmarshal(event.Data, &value); err != nil {
		return err
	}
	use(value)
	return nil
}

func (e *exchange) finishAnswer(turn messages.Turn) {
	// A turn that broke off may have kept less than it streamed.
	if shown := e.streamed.String(); turn.State != messages.TurnDone && strings.HasPrefix(shown, turn.Reply) {
		turn.Reply = strings.TrimSpace(shown)
	}
	e.finishText(turn.Reply)
}

// finishText makes what has streamed into the whole text, and ends its line. The
// two differ when a closing tag shows, too late, that the start was reasoning.
func (e *exchange) finishText(whole string) {
	shown := e.streamed.String()
	e.streamed.Reset()
	e.stored = ""
	rest, continues := strings.CutPrefix(whole, shown)
	switch {
	case whole == strings.TrimSpace(shown):
		rest = ""
	case !continues:
		e.takeBack(shown)
		shown = ""
	}
	e.printf("%s", rest)
	shown += rest
	if shown != "" && !strings.HasSuffix(shown, "\n") {
		e.printf("\n")
	}
}

// takeBack erases the text from a terminal. A pipe or a file has it for good, so there it is disowned.
func (e *exchange) takeBack(shown string) {
	columns := terminalWidth(e.stdout)
	if columns == 0 {
		e.printf("\n[The text above is not the answer.]\n")
		return
	}
	fmt.Fprint(e.stdout, erasing(messages.Printable(shown), columns))
}
