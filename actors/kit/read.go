package kit

import (
	"runtime/debug"

	"github.com/pippa-runtime/pippa/messages"
)

// Read runs read outside this actor's step, and hands its result to done as a
// message of this actor. It is for files and for scans that grow with the store,
// so that the actor goes on answering meanwhile. read must not touch the actor's
// fields. If it panics, the actor does.
func Read[T any](s *Self, read func() T, done func(T)) messages.Cancel {
	call := s.World.Read
	if call == nil {
		call = readAtOnce
	}
	var (
		result T
		raised any
	)
	return Call(s, call, func() {
		defer func() {
			raised = recover()
			if raised != nil {
				s.Log.Error("a read panicked", "actor", s.kind, "stack", string(debug.Stack()))
			}
		}()
		result = read()
	}, func(struct{}) {
		if raised != nil {
			panic(raised)
		}
		done(result)
	})
}

func readAtOnce(read func(), done func(struct{})) messages.Cancel {
	read()
	done(struct{}{})
	return func() {}
}
