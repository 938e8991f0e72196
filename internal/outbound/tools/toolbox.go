// Package tools carries out the tool calls that need the world: the workspace's
// files, past conversations, the web, the shell and MCP servers. Whether a turn may make
// a call has been decided before it gets here.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/outbound/skills"
	"github.com/pippa-runtime/pippa/internal/outbound/tools/mcpclient"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxResultBytes bounds what a tool returns. Replay may cut it further, to fit a window.
const maxResultBytes = 128 << 10

// Toolbox is safe for concurrent use, and must be closed.
type Toolbox struct {
	settings func() *messages.Settings
	store    persistence.Reader
	servers  *mcpclient.Pool
	persona  cachedFile
	memory   cachedFile
	skills   skills.Finder
	// writing keeps one turn's change to a file from undoing another's.
	writing sync.Mutex
}

// New returns at once, and connects to MCP servers in the background.
func New(settings func() *messages.Settings, store persistence.Reader, log *slog.Logger) *Toolbox {
	box := &Toolbox{
		settings: settings,
		store:    store,
		servers:  mcpclient.NewPool(log),
		persona:  cachedFile{name: personaFile, limit: maxPersonaBytes, log: log},
		memory:   cachedFile{name: memoryFile, limit: maxMemoryBytes, log: log},
	}
	box.Reload()
	return box
}

// Reload starts and stops MCP servers to match the current settings.
func (t *Toolbox) Reload() { t.servers.Follow(t.settings()) }

// Close stops the MCP servers.
func (t *Toolbox) Close() { t.servers.Close() }

// Servers says how each MCP server is doing.
func (t *Toolbox) Servers() []mcpclient.Status { return t.servers.Statuses() }

// Run makes one call. Whatever goes wrong comes back as a result for the model to read.
func (t *Toolbox) Run(ctx context.Context, request messages.ToolRequest) messages.ToolResult {
	text, err := t.run(ctx, request)
	if err != nil {
		text = strings.TrimSpace(err.Error() + "\n" + text)
	}
	return messages.ToolResult{Text: command.Cut(strings.ToValidUTF8(text, "\uFFFD"), maxResultBytes), Failed: err != nil}
}

func (t *Toolbox) run(ctx context.Context, request messages.ToolRequest) (string, error) {
	settings := t.settings()
	files := workspace(settings.Workspace)
	given, err := parseArguments(request.Call.Arguments)
	if err != nil {
		return "", err
	}
	switch request.Call.Name {
	case messages.ToolRead:
		return given.use("path", func(path string) (string, error) { return t.read(files, path) })
	case messages.ToolSearch:
		return given.use("query", func(query string) (string, error) { return t.search(ctx, settings, request, query) })
	case messages.ToolWrite:
		return given.use("path", func(path string) (string, error) {
			return given.use("text", func(text string) (string, error) { return t.write(files, request.Turn, path, text) })
		})
	case messages.ToolRemember:
		return given.use("text", func(text string) (string, error) { return t.remember(files, text) })
	case messages.ToolFetch:
		return fetchPart(ctx, settings, request)
	case messages.ToolShell:
		return given.use("command", func(line string) (string, error) { return shell(ctx, settings, line) })
	default:
		return t.servers.Call(ctx, request.Call.Name, given)
	}
}

type arguments map[string]json.RawMessage

func parseArguments(text string) (arguments, error) {
	given := arguments{}
	if strings.TrimSpace(text) != "" && (json.Unmarshal([]byte(text), &given) != nil || given == nil) {
		return nil, errors.New("the arguments are not a JSON object")
	}
	return given, nil
}

// use calls tool with the named argument, which must be a string.
func (a arguments) use(name string, tool func(string) (string, error)) (string, error) {
	var value *string
	if json.Unmarshal(a[name], &value) != nil || value == nil {
		return "", fmt.Errorf("the argument %q must be given, as a string", name)
	}
	return tool(*value)
}

func shell(ctx context.Context, settings *messages.Settings, line string) (string, error) {
	// The owner may have turned it off while the call waited for approval.
	if !settings.Shell {
		return "", errors.New("the shell tool is off")
	}
	result := command.Run(ctx, settings, messages.Command{Line: line})
	text := result.Output
	if result.Failure != "" {
		return text, errors.New(result.Failure)
	}
	if strings.TrimSpace(text) == "" {
		return "The command succeeded and printed nothing.", nil
	}
	return text, nil
}
