// Package deadline decides what a time limit means when the node was suspended as it passed.
package deadline

import "time"

const (
	// punctual is how late a timer may fire on a node that is merely busy.
	punctual     = 100 * time.Millisecond
	longestGrace = 5 * time.Second
)

// Grace is how much longer work gets once its limit's timer has fired, elapsed after
// it was set. A late timer shows that the node was not running, so the work's
// result may be there already, unread.
func Grace(limit, elapsed time.Duration) time.Duration {
	if elapsed-limit <= punctual {
		return 0
	}
	return min(limit, longestGrace)
}
