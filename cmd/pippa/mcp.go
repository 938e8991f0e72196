package main

import (
	"context"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/client/worker"
	"github.com/pippa-runtime/pippa/internal/ops/version"
	"github.com/pippa-runtime/pippa/messages"
)

type mcpCmd struct {
	sessionFlag
	Report bool `help:"Offer report alone, as under an app key, without asking the node whose key it is."`
}

func (c *mcpCmd) Run(a *app) error {
	if c.Report || hasAppKey(a) {
		return reportServer(a).Run(a.ctx, &mcp.StdioTransport{})
	}
	session := worker.Session{Find: a.client, Name: c.Session}
	if session.Name == "" {
		// The agent's next run then finds what was sent back to it. The node need not be up yet.
		unlock, err := session.Lock(os.Getenv("PIPPA_KEY"), []string{"mcp"})
		if err != nil {
			return err
		}
		defer unlock()
	}
	err := session.MCPServer(version.Current().Version).Run(a.ctx, &mcp.StdioTransport{})
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), time.Second)
	defer cancel()
	// An agent that has gone should be given no work. One that holds some stays enrolled until those holds end.
	_, _ = session.Leave(ctx)
	return err
}

// hasAppKey is false while no node answers, since a worker's agent may start before the node does.
func hasAppKey(a *app) bool {
	node, err := a.client()
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(a.ctx, 5*time.Second)
	defer cancel()
	caller, err := client.Do[messages.Caller](ctx, node, http.MethodGet, "/v1/caller", nil)
	return err == nil && caller.Role == messages.RoleApp
}

type reportArguments struct {
	Name    string          `json:"name" jsonschema:"what the report is about; use the same name each time"`
	Status  messages.Status `json:"status" jsonschema:"failed, blocked, question or approval_required reach the owner; success, noop, skipped and empty are only kept"`
	Summary string          `json:"summary,omitempty" jsonschema:"one line for the owner, needed with a status that reaches them"`
	Key     string          `json:"key,omitempty" jsonschema:"what failed and blocked reports fold by, in place of the summary"`
	Body    string          `json:"body,omitempty" jsonschema:"the details, in Markdown"`
	ID      string          `json:"id,omitempty" jsonschema:"makes a repeat harmless"`
}

// reportServer offers the report door, and nothing else.
func reportServer(a *app) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "pippa", Version: version.Current().Version}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name: "report",
		Description: "Report an outcome to the owner. They are told only of what needs them, and only once. " +
			"A later success under the same name clears a failure. No answer comes back.",
	}, func(ctx context.Context, _ *mcp.CallToolRequest, report reportArguments) (*mcp.CallToolResult, any, error) {
		node, err := a.client()
		if err != nil {
			return nil, nil, err
		}
		posted, err := client.Do[messages.Posted](ctx, node, http.MethodPost, "/v1/reports", report)
		return nil, posted, err
	})
	return server
}
