package api

// OutboxDeps is what the outbox routes need from the channels.
type OutboxDeps struct{}

func (s *server) outboxRoutes() {}
