// Package demo runs a throwaway node for a newcomer to look around in. The
// engine is the real one; the model, the workers and the sibling app are scripts.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

const banner = "Demo: the engine is real, the model and the workers are scripted, and nothing is kept. " +
	"Watch a storm of failures become one line; under Coop, “Ship orders…” is caught lying about its tests."

// config ends in its coop section, which the shop adds to.
//
//go:embed pippa.yaml
var config string

// Demo is a running demo.
type Demo struct {
	Node *node.Node
	// Dir is its data directory, which [Demo.Close] removes.
	Dir string

	// root holds Dir and the shop.
	root        string
	shop        shop
	model       *modeltest.Server
	log         *slog.Logger
	stopWorkers context.CancelFunc
	workers     sync.WaitGroup
}

// AnyPort is a free loopback port, so that a demo can run beside a real node.
const AnyPort = "127.0.0.1:0"

// Start runs a demo that listens on the address.
func Start(ctx context.Context, listen string, log *slog.Logger) (*Demo, error) {
	root, err := os.MkdirTemp("", "pippa-demo-")
	if err != nil {
		return nil, err
	}
	d := &Demo{Dir: filepath.Join(root, "data"), root: root, log: log}
	ctx, d.stopWorkers = context.WithCancel(ctx)
	if err := d.start(ctx, listen); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) start(ctx context.Context, listen string) (err error) {
	model := &script{}
	d.model, err = modeltest.Start(model.reply)
	if err != nil {
		return err
	}
	d.model.Forget()
	d.shop, err = newShop(ctx, d.root)
	if err != nil {
		return err
	}
	if err := os.Mkdir(d.Dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(d.Dir, node.ConfigFile), []byte(config+d.shop.config()+d.model.Config()), 0o600); err != nil {
		return err
	}
	d.Node, err = node.Start(node.Options{DataDir: d.Dir, Listen: listen, Log: d.log, Banner: banner})
	if err != nil {
		return err
	}
	model.store.Store(d.Node.Store)
	if err := os.Mkdir(filepath.Join(d.Node.Settings().Workspace, draftsDir), 0o700); err != nil {
		return err
	}
	owner := &client.Client{URL: d.Node.URL, Key: d.Node.Keys.Owner}
	if err := addJobs(ctx, owner); err != nil {
		return err
	}
	if err := d.startCoop(ctx, owner); err != nil {
		return err
	}
	d.workers.Go(func() { d.playStorm(ctx) })
	return d.sendBrief(ctx)
}

// newClient makes a key for a scripted app or worker, which uses the API as a real one would.
func (d *Demo) newClient(name messages.Sender, role messages.KeyRole) (*client.Client, error) {
	_, key, err := d.Node.Keys.Create(messages.Caller{Name: name, Role: role})
	return &client.Client{URL: d.Node.URL, Key: key}, err
}

// sendBrief is a news app's morning job. It runs in a conversation of its own, and leaves Master Chief alone.
func (d *Demo) sendBrief(ctx context.Context) error {
	tidings, err := d.newClient("tidings", messages.RoleApp)
	if err != nil {
		return err
	}
	_, err = client.Post[messages.Turn](ctx, tidings, "/v1/ask", struct {
		Text         string `json:"text"`
		Automated    bool   `json:"automated"`
		Conversation string `json:"conversation"`
	}{briefPrompt, true, "tidings:morning-brief"})
	return err
}

// Close stops the demo and removes all that it wrote.
func (d *Demo) Close() error {
	d.stopWorkers()
	d.workers.Wait()
	var err error
	if d.Node != nil {
		err = d.Node.Close()
	}
	if d.model != nil {
		d.model.Close()
	}
	return errors.Join(err, os.RemoveAll(d.root))
}
