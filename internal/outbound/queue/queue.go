// Package queue takes snapshots of approval queues, which other engines own.
// Whatever cannot be read whole is an error: an unread queue is never an empty one.
package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	timeout   = 15 * time.Second
	maxDrafts = 10_000
)

var errTooMany = fmt.Errorf("it holds more than the limit of %d drafts", maxDrafts)

// Read returns the revision of each pending draft.
func Read(ctx context.Context, queue messages.Queue) messages.Snapshot {
	ctx, cancel := guard.WithTimeout(ctx, timeout)
	defer cancel()
	read, place := readDir, queue.Dir
	if queue.URL != "" {
		read, place = readURL, queue.URL
	}
	drafts, err := read(ctx, place)
	if err != nil {
		return messages.Snapshot{Error: fmt.Sprintf("queue %s: %v", queue.Name, err)}
	}
	return messages.Snapshot{Drafts: drafts}
}
