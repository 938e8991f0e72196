package kit

// Worker is an [Actor] that can have work under way while it has no mail and
// no call, as when it waits to retry. A graceful stop waits for it.
type Worker interface {
	Busy() bool
}

// Drain tells actors to start no new background work, ahead of a stop.
func (s *System) Drain() { s.draining.Store(true) }

// Draining reports whether the node is about to stop.
func (s *System) Draining() bool { return s.draining.Load() }

// DrainThen is [System.Drain], and calls drained once no actor has mail, a
// call under way or a restart ahead of it, and no [Worker] is busy. It calls it
// once, on any goroutine, so drained must not block.
func (s *System) DrainThen(drained func()) {
	s.Drain()
	s.onDrained.Store(&drained)
	s.announceDrained()
}

// announceDrained relies on an actor posting its mail before it stops counting
// as active, so the count is never zero while work passes between two of them.
func (s *System) announceDrained() {
	if s.onDrained.Load() == nil || s.active.Load() > 0 {
		return
	}
	drained := s.onDrained.Swap(nil)
	if drained != nil {
		(*drained)()
	}
}

func (h *shell) busy() bool {
	worker, ok := h.inner.(Worker)
	return len(h.self.calls) > 0 || ok && worker.Busy()
}
