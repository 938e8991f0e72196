package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/ops/forget"
)

// gracePeriod is how long work under way gets to finish after a signal.
const gracePeriod = 10 * time.Second

type serveCmd struct {
	Config    string     `help:"The config file (default: pippa.yaml in the data directory)." placeholder:"FILE" type:"path"`
	Listen    string     `help:"The address to listen on (default: 127.0.0.1:7477)." placeholder:"ADDR"`
	Model     string     `help:"The default model: ollama/NAME, openai/NAME or anthropic/NAME." placeholder:"PROVIDER/NAME"`
	LogFormat string     `help:"How logs are written: text or json." enum:"text,json" default:"text"`
	LogLevel  slog.Level `help:"The least that is logged: debug, info, warn or error." default:"info"`
}

func (c *serveCmd) Run(a *app) error {
	signalled, stop := untilHangUp(a.ctx)
	defer stop()
	log := c.logger(a)
	for {
		forget.AwaitRelease(signalled, a.data, func() { log.Info("waiting for `pippa forget` to end") })
		if signalled.Err() != nil {
			return nil
		}
		if err := c.serve(signalled, a, log); err != nil {
			return err
		}
	}
}

// serve runs a node until it fails, the signal comes, or it is asked to start again.
func (c *serveCmd) serve(signalled context.Context, a *app, log *slog.Logger) error {
	stopping, restart := context.WithCancel(signalled)
	defer restart()
	running, err := node.Start(node.Options{
		DataDir: a.data, Config: c.Config, Listen: c.Listen, Model: c.Model, Log: log, Restart: restart,
		Fatal: func(err error) {
			complain(err)
			os.Exit(1)
		},
	})
	if err != nil {
		return err
	}
	greet(a, running)
	// An idle node would otherwise hold the garbage from its start for minutes.
	defer time.AfterFunc(2*time.Second, debug.FreeOSMemory).Stop()
	select {
	case err := <-running.Failed():
		log.Debug("closed after a failure", "error", running.Close())
		return err
	case <-stopping.Done():
	}
	if signalled.Err() != nil {
		// After a hang-up too, the next of these ends the process at once.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
	}
	log.Info("stopping; work under way may finish first", "grace", gracePeriod)
	ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
	defer cancel()
	return running.Shutdown(ctx)
}

// untilHangUp also ends the context on SIGHUP, unless the process was started to ignore it, as by nohup.
func untilHangUp(ctx context.Context) (context.Context, context.CancelFunc) {
	// A hang-up may also end the program that reads the log, and writing to it must not end this one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) {
		return context.WithCancel(ctx)
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

func (c *serveCmd) logger(a *app) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if a.json || c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}

func greet(a *app, running *node.Node) {
	a.printf("Pippa is running.\n\n  Sign in   %s\n  Config    %s\n\n", running.NewSignInLink().URL, running.ConfigPath())
	a.printf("From another terminal, try:\n\n")
	if a.data != userDataDir() {
		a.printf("  export PIPPA_DATA=%q\n", a.data)
	}
	a.printf("  pippa job list\n  pippa job add --id try --schedule \"every 10s\" --command \"ls /nowhere\"\n  pippa needs\n")
	if len(running.Settings().Models) > 0 {
		a.printf("  pippa say \"What can you do?\"\n\n")
		return
	}
	a.printf("\nCommand jobs need no model. To talk as well, start with --model ollama/NAME, openai/NAME or anthropic/NAME.\n\n")
}
