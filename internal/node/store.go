package node

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/metrics"
	"github.com/pippa-runtime/pippa/persistence"
)

func (n *Node) openStore(collected *metrics.Metrics) (err error) {
	dir := filepath.Join(n.options.DataDir, StoreDir)
	// Only a node that has had a store keeps a copy of its config.
	_, noCopy := os.Stat(n.lastGoodPath())
	n.store, err = persistence.Open(dir, persistence.Options{
		MustExist: noCopy == nil,
		Around: func(commit *messages.Commit, write func() error) error {
			began := time.Now()
			if err := write(); err != nil {
				return err
			}
			collected.CommitLatency.Observe(time.Since(began).Seconds())
			n.noteHookSecrets(commit)
			n.Addresses.Follow(commit)
			n.Hub.Publish(messages.Event{Commit: commit})
			return nil
		},
		Warn: func(err error) { n.log.Warn("the store reported an error", "error", err) },
		Fatal: func(err error) {
			if n.options.Fatal != nil {
				n.options.Fatal(diskFailure(err))
			}
		},
	})
	switch {
	case errors.Is(err, persistence.ErrInUse):
		return fmt.Errorf("%w (%s); stop that one, or give this one another --data", err, n.options.DataDir)
	case errors.Is(err, persistence.ErrMissing):
		return fmt.Errorf("%w from %s, though a node has run here; put it back, or use `pippa restore FILE`; to start with no records, also remove %s",
			err, dir, n.lastGoodPath())
	}
	return err
}

func diskFailure(cause error) error {
	if damage, isDamage := persistence.Damage(cause); isDamage {
		return fmt.Errorf("the node stopped because its store is damaged (%s); %s", damage, persistence.DamageRemedy)
	}
	return fmt.Errorf("the node stopped because its store failed: %w; nothing that it acknowledged is lost, "+
		"so free some space or repair the disk, and start it again", cause)
}
