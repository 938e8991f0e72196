package kit

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	cmap "github.com/orcaman/concurrent-map"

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
	root     *mailbox
	services []Service
	stopped  chan struct{}
	halted   atomic.Bool

	draining atomic.Bool
	// active counts the actors that have mail or are busy.
	active    atomic.Int64
	onDrained atomic.Pointer[func()]

	// early holds mail sent before the root has spawned the services.
	mail      sync.Mutex
	mailboxes map[messages.Address]*mailbox
	early     []func()
}

// ShrinkRegistry is for a program's main, before any system starts. Proto.Actor
// splits its list of actors 1,024 ways and each part 32 ways more, which costs
// every system 3 MB and milliseconds. This drops the second split, for the whole process.
func ShrinkRegistry() { cmap.SHARD_COUNT = 1 }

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
	// The root waits for this lock, so no actor runs before it is stored.
	s.mail.Lock()
	defer s.mail.Unlock()
	s.root = s.spawn(s.actors.Root, "node", func(self *Self) Actor { return &root{self} })
	return s
}

// Send posts a message to a long-lived actor. A request to one that this
// system does not run is refused.
func (s *System) Send(to messages.Address, message any) {
	s.mail.Lock()
	if s.mailboxes == nil {
		s.early = append(s.early, func() { s.post(to, message) })
		s.mail.Unlock()
		return
	}
	s.mail.Unlock()
	s.post(to, message)
}

func (s *System) post(to messages.Address, message any) {
	box, ok := s.mailboxes[to]
	if !ok || s.halted.Load() {
		refuse(message)
		return
	}
	box.post(message)
}

// Reconfigure tells every long-lived actor that the settings changed.
func (s *System) Reconfigure() {
	for _, service := range s.services {
		s.Send(service.Address, messages.SettingsChanged{})
	}
}

// Stop stops every actor, cancels its calls and refuses the requests that it had not answered.
// The channel closes when that is done.
func (s *System) Stop() <-chan struct{} {
	s.actors.Root.Stop(s.root.pid)
	return s.stopped
}

// Halted reports whether the store has failed.
func (s *System) Halted() bool { return s.halted.Load() }

// halt stops the actors as well, which refuses the requests that they hold.
func (s *System) halt(err error) {
	wasHalted := s.halted.Swap(true)
	if !wasHalted {
		s.Halt(err)
		s.Stop()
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
	mailboxes := make(map[messages.Address]*mailbox, len(r.services))
	for _, service := range r.services {
		mailboxes[service.Address] = r.Spawn(string(service.Address), service.New, nil).mailbox
	}
	r.mailboxes = mailboxes
	for _, send := range r.early {
		send()
	}
	r.early = nil
}

func (r *root) Receive(any) {}
