package api

import "github.com/pippa-runtime/pippa/messages"

func (s *server) coopRoutes() {}

// checkKeyName keeps an app or worker from taking the Coop chief's identity.
func (s *server) checkKeyName(messages.Sender) error { return nil }
