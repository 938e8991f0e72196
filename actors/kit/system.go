package kit

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Service is one of the node's long-lived actors.
type Service struct {
	Address messages.Address
	New     func(*Self) Actor
}

// System is a running supervision tree.
type System struct {
	Env
	Budget *Budget

	actors   *actor.ActorSystem
	root     *actor.PID
	services []Service
	stopped  chan struct{}
	halted   atomic.Bool
	draining atomic.Bool

	// early holds mail sent before the root has spawned the services.
	mail  sync.Mutex
	pids  map[messages.Address]*actor.PID
	early []func()
}

// Start spawns the tree. It takes mail at once, though nothing runs until the dispatcher does.
func Start(env Env, services ...Service) *System {
	quiet := func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	s := &System{
		Env:      env,
		Budget:   &Budget{env: env},
		actors:   actor.NewActorSystem(actor.WithLoggerFactory(quiet)),
		services: services,
		stopped:  make(chan struct{}),
	}
	s.root = s.actors.Root.Spawn(s.props("node", func(self *Self) Actor { return &root{self} }))
	return s
}

// Send posts a message to a long-lived actor. A request to one that this
// system does not run is refused.
func (s *System) Send(to messages.Address, message any) {
	s.mail.Lock()
	if s.pids == nil {
		s.early = append(s.early, func() { s.post(to, message) })
		s.mail.Unlock()
		return
	}
	s.mail.Unlock()
	s.post(to, message)
}

func (s *System) post(to messages.Address, message any) {
	pid, ok := s.pids[to]
	if !ok || s.halted.Load() {
		refuse(message)
		return
	}
	s.actors.Root.Send(pid, message)
}

// Reconfigure tells every long-lived actor that the settings changed.
func (s *System) Reconfigure() {
	for _, service := range s.services {
		s.Send(service.Address, messages.SettingsChanged{})
	}
}

// Drain tells actors to start no new background work, ahead of a stop.
func (s *System) Drain() { s.draining.Store(true) }

// Draining reports whether the node is about to stop.
func (s *System) Draining() bool { return s.draining.Load() }

// Stop stops every actor and cancels its calls. The channel closes when that is done.
func (s *System) Stop() <-chan struct{} {
	s.actors.Root.Stop(s.root)
	return s.stopped
}

// Halted reports whether the store has failed.
func (s *System) Halted() bool { return s.halted.Load() }

func (s *System) halt(err error) {
	if !s.halted.Swap(true) {
		s.Halt(err)
	}
}

// redeliver posts every pending hand-over again. Receivers ignore those they have taken.
func (s *System) redeliver() {
	for handover := range persistence.Handovers.Scan(s.Store, persistence.Range{}) {
		s.Send(handover.To, handover)
	}
}

// root supervises the services and does nothing else.
type root struct{ *Self }

func (r *root) Start() {
	r.mail.Lock()
	defer r.mail.Unlock()
	pids := make(map[messages.Address]*actor.PID, len(r.services))
	for _, service := range r.services {
		pids[service.Address] = r.Spawn(string(service.Address), service.New, nil).pid
	}
	r.pids = pids
	for _, send := range r.early {
		send()
	}
	r.early = nil
}

func (r *root) Receive(any) {}

func refuse(message any) {
	if request, ok := message.(messages.Refusable); ok {
		request.Refuse(messages.Unavailable.Errorf(
			"the node could not finish this request; send it again, with the same id if it had one"))
	}
}
