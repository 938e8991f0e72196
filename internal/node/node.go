// Package node wires the actors to the real world: the disk, the clock, the
// config file, the edges and the HTTP server.
package node

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/pippa-runtime/pippa/actors"
	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/actors/scheduler"
	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/inbound/hub"
	"github.com/pippa-runtime/pippa/internal/inbound/keys"
	"github.com/pippa-runtime/pippa/internal/ops/upkeep"
	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

// Names in the data directory.
const (
	ConfigFile = config.DefaultFile
	StoreDir   = config.StoreDir
)

// Options is what `pippa serve` was told. Only DataDir is needed.
type Options struct {
	DataDir string
	// Config defaults to [ConfigFile] in the data directory, which is written if it is missing.
	Config string
	Listen string
	Model  string
	Log    *slog.Logger
	// Banner, if set, is shown at the top of every page.
	Banner string
	// Fatal is called when Pebble cannot go on. It should end the process.
	Fatal func(error)
	// Restart, if set, asks for the node to be stopped and started again. It must return at once.
	Restart func()
}

// Node is a running node.
type Node struct {
	// URL reaches the node over loopback.
	URL string
	// Deps is what the API and the pages are built on.
	api.Deps

	options  Options
	log      *slog.Logger
	store    *persistence.Store
	config   configFile
	settings atomic.Pointer[messages.Settings]
	// ownURL is the address that the node really has, for links without a public_url.
	ownURL    string
	server    *http.Server
	heartbeat *upkeep.Heartbeat

	// life ends when the node stops, and with it every request and background task.
	life     context.Context
	end      context.CancelFunc
	tasks    sync.WaitGroup
	workers  *workers
	serving  sync.RWMutex
	reloaded []func()
	stopping []func()
	failed   chan error

	edges
}

// Start runs a node. When it returns, the node is ready and node.json says where.
func Start(options Options) (*Node, error) {
	dir, err := filepath.Abs(options.DataDir)
	if err != nil {
		return nil, err
	}
	options.DataDir = dir
	n := &Node{options: options, log: options.Log, failed: make(chan error, 1)}
	if n.log == nil {
		n.log = slog.New(slog.DiscardHandler)
	}
	n.log = slog.New(maskedLog{n.log.Handler(), n.mask})
	n.Hub, n.Addresses, n.Started = &hub.Hub{}, &view.Addresses{}, time.Now()
	n.life, n.end = context.WithCancel(context.Background())
	n.workers = newWorkers(n.life)
	if err := n.start(); err != nil {
		return nil, errors.Join(err, n.release())
	}
	return n, nil
}

func (n *Node) start() error {
	if err := os.MkdirAll(n.options.DataDir, 0o700); err != nil {
		return err
	}
	if err := os.Chmod(n.options.DataDir, 0o700); err != nil {
		return err
	}
	loaded, replaced, err := n.firstConfig()
	if err != nil {
		return err
	}
	collected := newMetrics()
	if err := n.openStore(collected); err != nil {
		return err
	}
	n.endLeftovers()
	n.Keys, err = keys.Open(n.options.DataDir, n.store)
	if err != nil {
		return err
	}
	listeners, err := n.listen(loaded.settings.Listen)
	if err != nil {
		return err
	}
	n.keepConfig(loaded, replaced)
	n.useSettings(loaded.settings)
	n.System = actors.Start(n.env(collected))
	n.awaitJobs()
	n.startChannels()
	n.removeScratch()
	n.Ops, n.Outbox = n.opsDeps(), api.OutboxDeps{Test: n.channels.Test}
	n.Pages, n.heartbeat = n.pages(), n.newHeartbeat()
	n.serve(listeners)
	n.startUpkeep()
	n.background("the search index", n.keepSearchIndex)
	n.background("the config watcher", n.watchConfig)
	return n.writeNodeFile()
}

// awaitJobs keeps the doors shut until the file's jobs are stored. A scheduler
// that cannot start does not keep them shut, or doctor could not say so.
func (n *Node) awaitJobs() {
	ctx, cancel := context.WithTimeout(n.life, 30*time.Second)
	defer cancel()
	if _, err := kit.Request(ctx, n.System, messages.Scheduler, &scheduler.AwaitJobs{}); err != nil {
		n.log.Error("the scheduler has not started", "error", err)
	}
}

func newMetrics() *metrics.Metrics {
	collected := metrics.New()
	// Ready-made dashboards look for the usual names, and the prefixed ones were released.
	for _, prefix := range []string{"", "pippa_"} {
		prometheus.WrapRegistererWithPrefix(prefix, collected.Registry).MustRegister(
			collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collectors.NewGoCollector())
	}
	return collected
}

func (n *Node) env(collected *metrics.Metrics) kit.Env {
	var world messages.World
	n.wireEdges(&world)
	n.wireChannels(&world)
	n.wireCoop(&world)
	n.wireGit(&world)
	n.maskWorld(&world)
	return kit.Env{
		Store: n.store, Dispatcher: n.workers, Clock: clock{}, World: world, Rules: actors.DefaultRules(),
		Metrics: collected, Log: n.log, Settings: n.settings.Load,
		Random: func() string { return strings.ToLower(rand.Text()[:16]) },
		Stream: func(text messages.Text) { n.Hub.Publish(messages.Event{Text: &text}) },
		Halt:   func(err error) { n.failed <- diskFailure(err) },
	}
}

// Failed yields the error that halted the node. The caller should then call [Node.Close].
func (n *Node) Failed() <-chan error { return n.failed }

// background runs a task until the node stops, which waits for it. A panic starts it again.
func (n *Node) background(name string, task func(context.Context)) {
	n.tasks.Go(func() { guard.Task(n.life, n.log, name, task) })
}

// onReload has refresh run after each change of settings.
func (n *Node) onReload(refresh func()) { n.reloaded = append(n.reloaded, refresh) }

// onStop has release run once the actors and tasks have stopped, before the store closes.
func (n *Node) onStop(release func()) { n.stopping = append(n.stopping, release) }

// Shutdown starts no new work, waits until the actors have drained or ctx ends, and closes the node.
func (n *Node) Shutdown(ctx context.Context) error {
	ctx, drained := context.WithCancel(ctx)
	defer drained()
	n.DrainThen(drained)
	<-ctx.Done()
	return n.Close()
}

// Close stops the node now. What was under way is picked up or marked at the next start.
func (n *Node) Close() error {
	// The lock is still held, so the file cannot be another node's.
	err := os.Remove(filepath.Join(n.options.DataDir, client.NodeFile))
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, n.release())
}

func (n *Node) release() error {
	if n.System != nil {
		<-n.Stop()
	}
	n.end()
	n.stopServing()
	n.tasks.Wait()
	for _, release := range slices.Backward(n.stopping) {
		release()
	}
	switch {
	case n.store == nil:
		return nil
	case n.System != nil && n.Halted():
		return n.store.Abandon()
	default:
		return n.store.Close()
	}
}
