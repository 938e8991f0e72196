package node

import "github.com/pippa-runtime/pippa/internal/api"

func (n *Node) opsDeps() api.OpsDeps { return api.OpsDeps{} }
