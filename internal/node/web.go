package node

import "net/http"

func (n *Node) pages() http.Handler { return http.NotFoundHandler() }
