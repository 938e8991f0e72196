package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type outboxCommands struct {
	Outbox struct {
		List  outboxListCmd  `cmd:"" default:"withargs" help:"List messages that wait, are uncertain or are undeliverable."`
		Show  outboxShowCmd  `cmd:"" help:"Print one message in full."`
		Retry outboxRetryCmd `cmd:"" help:"Try a message again now."`
		Drop  outboxDropCmd  `cmd:"" help:"Forget a message that was not sent."`
	} `cmd:"" group:"Channels" help:"Messages that have not reached you."`
	Channel channelCommands `cmd:"" group:"Channels" help:"The ways that messages reach you."`
}

type outboxListCmd struct {
	Sent bool `help:"Include the messages that were sent."`
}

func (c *outboxListCmd) Run(a *app) error {
	path := fmt.Sprintf("/v1/outbox?sent=%t", c.Sent)
	outbox, err := listAll(a, path, func(d messages.Delivery) messages.DeliveryID { return d.ID })
	if err != nil {
		return err
	}
	return a.show(outbox, func() {
		if len(outbox.Items) == 0 {
			a.printf("Nothing waits in the outbox.\n")
			return
		}
		rows := [][]any{{"ID", "CHANNEL", "STATE", "QUEUED", "TRIES", "MESSAGE", "LAST ERROR"}}
		for _, d := range outbox.Items {
			what := fmt.Sprintf("%.50s", cmp.Or(d.Notice.Name, string(d.Notice.Kind))+": "+d.Preview)
			rows = append(rows, []any{d.ID, d.Notice.Channel, deliveryState(d), d.QueuedAt, d.Attempts, what, d.Error})
		}
		a.table(rows...)
	})
}

func deliveryState(d messages.Delivery) string {
	state := string(d.State)
	if d.State == messages.DeliveryUncertain && !d.Ended() {
		state += ", trying again"
	}
	if d.PartsSent > 0 && d.PartsSent < d.Parts {
		state += fmt.Sprintf(" (%d of %d parts sent)", d.PartsSent, d.Parts)
	}
	return state
}

type outboxShowCmd struct {
	ID messages.DeliveryID `arg:"" help:"From pippa outbox."`
}

func (c *outboxShowCmd) Run(a *app) error {
	message, err := call[view.Message](a, http.MethodGet, client.Path("/v1/outbox/%s", c.ID), nil)
	if err != nil {
		return err
	}
	return a.show(message, func() {
		a.printf("%s for %s, queued %s: %s\n",
			message.ID, message.Notice.Channel, a.when(message.QueuedAt), deliveryState(message.Delivery))
		if message.Error != "" {
			a.printf("Last error: %s\n", message.Error)
		}
		a.printf("\n%s\n", cmp.Or(message.Text, message.Preview))
	})
}

type outboxRetryCmd struct {
	ID  messages.DeliveryID `arg:"" optional:"" help:"From pippa outbox."`
	All bool                `help:"Every message that was not sent. An uncertain one may arrive twice."`
}

func (c *outboxRetryCmd) Run(a *app) error {
	return changeOutbox(a, http.MethodPost, c.ID, c.All, "/retry", "Messages to be tried again: %d\n")
}

type outboxDropCmd struct {
	ID  messages.DeliveryID `arg:"" optional:"" help:"From pippa outbox."`
	All bool                `help:"Every message that Pippa gave up on."`
}

func (c *outboxDropCmd) Run(a *app) error {
	return changeOutbox(a, http.MethodDelete, c.ID, c.All, "", "Messages dropped: %d\n")
}

func changeOutbox(a *app, method string, id messages.DeliveryID, all bool, suffix, done string) error {
	if all == (id != "") {
		return errors.New("give either a message's id, from `pippa outbox`, or --all")
	}
	path := "/v1/outbox"
	if !all {
		path = client.Path("/v1/outbox/%s", id)
	}
	affected, err := call[api.Affected](a, method, path+suffix, nil)
	if err != nil {
		return err
	}
	return a.show(affected, func() { a.printf(done, affected.Messages) })
}
