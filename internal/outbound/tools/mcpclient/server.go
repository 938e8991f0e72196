package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const maxTools = 100

type timing struct {
	// answer bounds connecting and listing, which may include a first download by npx or uvx.
	answer, call   time.Duration
	recheck, close time.Duration
	// discover is how long a server has to show that it knows the newer handshake.
	discover              time.Duration
	firstRetry, lastRetry time.Duration
}

var defaultTiming = timing{
	answer: time.Minute, call: 2 * time.Minute, recheck: 5 * time.Minute, close: 2 * time.Second,
	discover: 5 * time.Second, firstRetry: time.Second, lastRetry: time.Minute,
}

// state is a session with its tools, or the reason that there is none.
type state struct {
	session *mcp.ClientSession
	tools   []messages.ToolSpec
	problem string
}

type server struct {
	name    string
	launch  launch
	timing  timing
	log     *slog.Logger
	stop    context.CancelFunc
	changed func()
	recheck chan struct{}
	state   atomic.Pointer[state]
	// handshake is that of the next attempt to connect.
	handshake mcp.ClientSessionOptions
}

func (s *server) keepConnected(ctx context.Context) {
	pause := s.timing.firstRetry
	for {
		began := time.Now()
		s.connect(ctx)
		if time.Since(began) > s.timing.answer+s.timing.lastRetry {
			pause = s.timing.firstRetry
		}
		if !guard.Sleep(ctx, pause) {
			return
		}
		pause = min(2*pause, s.timing.lastRetry)
	}
}

// connect returns when the connection has failed or ended, and leaves nothing running.
func (s *server) connect(ctx context.Context) {
	link := s.launch.link()
	defer link.end()
	client := mcp.NewClient(&mcp.Implementation{Name: "pippa", Version: "1"}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { s.askRecheck() },
	})
	client.AddSendingMiddleware(s.limitDiscovery)
	connecting, cancel := guard.WithTimeout(ctx, s.timing.answer)
	defer cancel()
	session, err := client.Connect(connecting, link.transport, &s.handshake)
	if err != nil {
		s.switchHandshake()
	} else {
		defer func() {
			// Closing waits for writes, and only its death ends one to a child that has stopped reading.
			defer time.AfterFunc(s.timing.close, link.end).Stop()
			_ = session.Close()
		}()
		err = s.serve(ctx, session)
	}
	if ctx.Err() != nil {
		return
	}
	problem := s.launch.describe(err) + link.stderrNote()
	if problem != s.state.Load().problem {
		s.log.Warn("an MCP server is down, and its tools are left out until it is back", "problem", problem)
	}
	s.become(&state{problem: problem})
}

// serve keeps the list of tools fresh. Listing them is also the test that the server still answers.
func (s *server) serve(ctx context.Context, session *mcp.ClientSession) error {
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	for {
		tools, err := within(ctx, s.log, s.timing.answer, func(ctx context.Context) ([]messages.ToolSpec, error) {
			return s.listTools(ctx, session)
		})
		if err != nil {
			return err
		}
		if s.state.Load().session == nil {
			s.log.Info("an MCP server is connected", "tools", len(tools))
		}
		s.become(&state{session: session, tools: tools})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-ended:
			return errors.Join(errors.New("it closed the connection"), err)
		case <-s.recheck:
		case <-time.After(s.timing.recheck):
		}
	}
}

func (s *server) listTools(ctx context.Context, session *mcp.ClientSession) ([]messages.ToolSpec, error) {
	var specs []messages.ToolSpec
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(s.launch.Tools) > 0 && !slices.ContainsFunc(s.launch.Tools, s.means(tool.Name)) {
			continue
		}
		spec, err := specOf(s.name, tool)
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
		if len(specs) > maxTools {
			return nil, fmt.Errorf("it offers more than the limit of %d tools; list those that you use under tools", maxTools)
		}
	}
	slices.SortFunc(specs, func(a, b messages.ToolSpec) int { return strings.Compare(a.Name, b.Name) })
	return specs, nil
}

// means reports whether an entry of the server's tools stands for a tool, under its own name or the one that models see.
func (s *server) means(tool string) func(entry string) bool {
	return func(entry string) bool {
		return strings.EqualFold(entry, tool) || strings.EqualFold(entry, mappedName(s.name, tool))
	}
}

// lacks lists the entries of the server's tools that it does not offer.
func (s *server) lacks(now *state) []string {
	return slices.DeleteFunc(slices.Clone(s.launch.Tools), func(entry string) bool {
		return now.session == nil || slices.ContainsFunc(now.tools, func(tool messages.ToolSpec) bool { return s.means(tool.Name)(entry) })
	})
}

func (s *server) become(next *state) {
	s.state.Store(next)
	s.changed()
}

func (s *server) askRecheck() {
	select {
	case s.recheck <- struct{}{}:
	default:
	}
}

func (s *server) call(ctx context.Context, tool string, arguments map[string]json.RawMessage) (string, error) {
	now := s.state.Load()
	if now.session == nil {
		return "", fmt.Errorf("the MCP server %s is down: %s", s.name, now.problem)
	}
	result, err := within(ctx, s.log, s.timing.call, func(ctx context.Context) (*mcp.CallToolResult, error) {
		return now.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	})
	if err != nil {
		s.askRecheck()
		return "", fmt.Errorf("the MCP server %s gave no result, so the call may or may not have run: %s", s.name, s.launch.describe(err))
	}
	text := s.launch.hideSecrets(textOf(result))
	if result.IsError {
		return text, errors.New("the tool failed")
	}
	return text, nil
}

// within returns on time even if ask does not, as when it is writing to a full pipe.
func within[T any](ctx context.Context, log *slog.Logger, limit time.Duration, ask func(context.Context) (T, error)) (T, error) {
	ctx, cancel := guard.WithTimeout(ctx, limit)
	defer cancel()
	var answer, none T
	answered := make(chan error, 1)
	go func() {
		var err error
		panicked := guard.Call(log, "the MCP client", func() { answer, err = ask(ctx) })
		answered <- cmp.Or(panicked, err)
	}()
	select {
	case err := <-answered:
		return answer, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
