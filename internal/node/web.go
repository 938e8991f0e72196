package node

import (
	"net/http"

	"github.com/pippa-runtime/pippa/internal/inbound/web"
)

func (n *Node) pages() http.Handler {
	return web.New(web.Options{
		Store: n.store, Keys: n.Keys, Settings: n.settings.Load, Log: n.log, Banner: n.options.Banner,
		LiveOutput: n.LiveOutput, DataDir: n.options.DataDir,
	})
}
