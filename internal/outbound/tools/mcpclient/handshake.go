package mcpclient

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
)

// lastWithInitialize is the newest version of the protocol that opens with initialize.
const lastWithInitialize = "2025-11-25"

// limitDiscovery is for servers that ignore a method they do not know. The library falls back to initialize only on an error.
func (s *server) limitDiscovery(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != "server/discover" {
			return next(ctx, method, request)
		}
		ctx, cancel := guard.WithTimeout(ctx, s.timing.discover)
		defer cancel()
		return next(ctx, method, request)
	}
}

// switchHandshake is for servers that hang up on any first message but initialize.
func (s *server) switchHandshake() {
	if s.handshake.ProtocolVersion == "" {
		s.handshake.ProtocolVersion = lastWithInitialize
	} else {
		s.handshake.ProtocolVersion = ""
	}
}
