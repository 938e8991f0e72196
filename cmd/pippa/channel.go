package main

import (
	"errors"
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

type channelCommands struct {
	List channelListCmd `cmd:"" default:"1" help:"List the channels and how they are doing."`
	Test channelTestCmd `cmd:"" help:"Send a test message, and explain a failure."`
}

type channelListCmd struct{}

func (channelListCmd) Run(a *app) error {
	channels, err := call[client.List[view.Channel]](a, http.MethodGet, "/v1/channels", nil)
	if err != nil {
		return err
	}
	return a.show(channels, func() {
		if len(channels.Items) == 0 {
			a.printf("No channel is configured. `pippa channel test %s` prints what to add.\n", messages.AllChannels()[0])
			return
		}
		rows := [][]any{{"CHANNEL", "WAITING", "GIVEN UP", "STATE"}}
		for _, channel := range channels.Items {
			state := "no failed send"
			if !channel.Configured {
				state = "not configured"
			} else if health := channel.Health; health != nil {
				state = "failing since " + a.when(health.FailingSince) + ": " + health.Error
			}
			rows = append(rows, []any{channel.Channel, channel.Waiting, channel.GivenUp, state})
		}
		a.table(rows...)
	})
}

type channelTestCmd struct {
	Name string `arg:"" help:"The channel."`
}

func (*channelTestCmd) Help() string { return "Name " + messages.ChannelChoices() + "." }

func (c *channelTestCmd) Run(a *app) error {
	channel := messages.Channel(strings.ToLower(strings.TrimSpace(c.Name)))
	if !channel.Known() {
		return errors.New(channel.NotConfigured())
	}
	tested, err := call[api.Tested](a, http.MethodPost, client.Path("/v1/channels/%s/test", channel), nil)
	if err != nil {
		return err
	}
	return a.show(tested, func() { a.printf("A test message was sent by %s.\n", tested.Channel) })
}
