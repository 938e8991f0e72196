package main

import (
	"cmp"
	"errors"
	"log/slog"

	"github.com/pippa-runtime/pippa/internal/demo"
)

type demoCmd struct {
	Listen string `help:"The address to listen on (default: a free loopback port)." placeholder:"ADDR"`
	Print  bool   `help:"Only print the link; start no browser."`
}

// demoAddress is where a browser and the other verbs find the demo.
type demoAddress struct {
	SignIn string `json:"sign_in"`
	Data   string `json:"data"`
}

func (c *demoCmd) Run(a *app) error {
	// Closing the terminal must remove the demo's files too.
	ctx, stop := untilHangUp(a.ctx)
	defer stop()
	log := slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	running, err := demo.Start(ctx, cmp.Or(c.Listen, demo.AnyPort), log)
	if err != nil {
		return err
	}
	address := demoAddress{running.Node.NewSignInLink().URL, running.Dir}
	if err := a.show(address, func() { greetToDemo(a, address) }); err != nil {
		return errors.Join(err, running.Close())
	}
	if !c.Print && !a.json {
		// A link of its own leaves the printed one unspent.
		openBrowser(running.Node.NewSignInLink().URL)
	}
	select {
	case err = <-running.Node.Failed():
	case <-ctx.Done():
	}
	return errors.Join(err, running.Close())
}

func greetToDemo(a *app, address demoAddress) {
	a.printf(`The demo is running. The engine is real; the model and the workers are scripted.

  Open   %s

Watch many runs become a few lines. In ten seconds a dozen jobs fail at once, and the storm becomes one line.
Under Coop, a worker says that its tests pass when they do not: its item is sent back, mended, and landed.
Then answer the domain job's question, and tell the Sidekick to "ask me before closing anything".

The other verbs work on it too. From another terminal:

  export PIPPA_DATA=%q
  pippa needs
  pippa open      # the link above works once; this makes another

Ctrl-C stops the demo and removes all that it wrote.
`, address.SignIn, address.Data)
}
