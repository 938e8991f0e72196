// Package mcpclient keeps a connection to each configured MCP server. Each is
// looked after on its own, so one that is down or hangs costs only its own tools.
package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const stillStarting = "it is still starting"

// Status is how one server is doing.
type Status struct {
	Name  string
	Tools int
	// Problem is empty while the server is connected.
	Problem string
	// Lacks lists the entries of its tools in the config that it does not offer.
	Lacks []string
}

// Starting reports whether its first attempt to connect is under way.
func (s Status) Starting() bool { return s.Problem == stillStarting }

// Pool is safe for concurrent use. No method but Call and Close waits for a server.
type Pool struct {
	log     *slog.Logger
	timing  timing
	running sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	servers map[string]*server
	offered []messages.ToolSpec
	routes  map[string]route
	// statuses change with offered, so that no server shows as connected before its tools are there.
	statuses []Status
}

// route is where a tool's mapped name leads.
type route struct {
	server *server
	tool   string
}

// NewPool returns a pool with no servers.
func NewPool(log *slog.Logger) *Pool {
	return &Pool{log: log, timing: defaultTiming, servers: map[string]*server{}}
}

// Follow starts and stops servers to match the settings. One whose entry is unchanged is left alone.
func (p *Pool) Follow(settings *messages.Settings) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, running := range p.servers {
		if wanted, ok := settings.MCP[name]; !ok || !reflect.DeepEqual(launchOf(settings, wanted), running.launch) {
			running.stop()
			delete(p.servers, name)
		}
	}
	for name, wanted := range settings.MCP {
		if p.servers[name] != nil || p.closed {
			continue
		}
		ctx, stop := context.WithCancel(context.Background())
		added := &server{
			name: name, launch: launchOf(settings, wanted), timing: p.timing, log: p.log.With("mcp", name),
			stop: stop, changed: p.serverChanged, recheck: make(chan struct{}, 1),
		}
		added.state.Store(&state{problem: stillStarting})
		p.servers[name] = added
		p.running.Go(func() { guard.Task(ctx, added.log, "an MCP server's client", added.keepConnected) })
	}
	p.nameTools()
}

// Close stops every server and waits for those that are child processes to end.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.Follow(&messages.Settings{})
	p.running.Wait()
}

// Tools lists the tools of the connected servers, in an order that does not
// change. The caller must not change the slice.
func (p *Pool) Tools() []messages.ToolSpec {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.offered
}

// Starting names the servers that have neither connected nor failed yet.
func (p *Pool) Starting() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var names []string
	for _, status := range p.statuses {
		if status.Starting() {
			names = append(names, status.Name)
		}
	}
	return names
}

// Statuses lists the servers by name.
func (p *Pool) Statuses() []Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.statuses)
}

// Call calls a tool by its mapped name, once, and returns its result as text.
func (p *Pool) Call(ctx context.Context, name string, arguments map[string]json.RawMessage) (string, error) {
	p.mu.Lock()
	to, ok := p.routes[name]
	p.mu.Unlock()
	if !ok {
		return "", fmt.Errorf("there is no tool %.80q; if an MCP server offered it, that server is down", name)
	}
	return to.server.call(ctx, to.tool, arguments)
}

func (p *Pool) serverChanged() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.nameTools()
}

func (p *Pool) nameTools() {
	var offered []messages.ToolSpec
	p.routes, p.statuses = map[string]route{}, nil
	for _, name := range slices.Sorted(maps.Keys(p.servers)) {
		now := p.servers[name].state.Load()
		p.statuses = append(p.statuses, Status{Name: name, Tools: len(now.tools), Problem: now.problem, Lacks: p.servers[name].lacks(now)})
		for _, tool := range now.tools {
			to := route{p.servers[name], tool.Name}
			tool.Name = mappedName(name, tool.Name)
			if _, listedTwice := p.routes[tool.Name]; !listedTwice {
				p.routes[tool.Name] = to
				offered = append(offered, tool)
			}
		}
	}
	p.offered = slices.Clip(offered)
}
