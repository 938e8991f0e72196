package api

// OpsDeps is what the operator's routes need from the node.
type OpsDeps struct{}

func (s *server) opsRoutes() {}
