package kit

import (
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/deadline"
	"github.com/pippa-runtime/pippa/messages"
)

// Deadline is [Self.After] for a time limit. When the node wakes from a suspend
// with both a result and the timer waiting, the result comes first.
func (s *Self) Deadline(limit time.Duration, expire func()) messages.Cancel {
	set := s.Now()
	var cancel messages.Cancel
	cancel = s.After(limit, func() {
		if grace := deadline.Grace(limit, s.Now().Sub(set)); grace > 0 {
			cancel = s.After(grace, expire)
		} else {
			expire()
		}
	})
	return func() { cancel() }
}
