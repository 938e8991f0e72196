package main

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/ops/version"
)

type mcpCmd struct{ sessionFlag }

func (c *mcpCmd) Run(a *app) error {
	session := c.ofProcess(a)
	err := session.MCPServer(version.Current().Version).Run(a.ctx, &mcp.StdioTransport{})
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), time.Second)
	defer cancel()
	// An agent that has gone should be given no work. One that holds some stays enrolled until those holds end.
	_, _ = session.Leave(ctx)
	return err
}
