package upkeep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// settleTime leaves a node that has just started to catch up on its own work.
	settleTime = 10 * time.Minute
	// A check rests between files, and between spells of reading records.
	fileRest  = 500 * time.Millisecond
	readSpell = 20 * time.Millisecond
	readRest  = 60 * time.Millisecond
)

// CheckIfDue reads the whole store once a week, so that damage is found while a backup from before it is still kept.
func (k Keeper) CheckIfDue(ctx context.Context, now time.Time) time.Time {
	last := k.last(messages.UpkeepStoreCheck)
	if now.Sub(k.Started).Abs() < settleTime {
		return k.Started.Add(settleTime)
	}
	// A store that failed may have been mended while the node was down.
	restarted := last.Error != "" && last.TriedAt.Before(k.Started) && now.After(k.Started)
	if due := last.TriedAt.Add(week); !restarted && !isDue(last, due, now) {
		return due
	}
	k.record(ctx, last, "The store failed its weekly check", now, k.check(ctx))
	return now
}

// FilesOnRequest is for a backup that the owner, or a script that nobody watches, asks for.
// Damage that it meets counts as a failed check, so that the node does not go on looking well.
func (k Keeper) FilesOnRequest() backup.Source {
	source := k.Files()
	checkpoint := source.Checkpoint
	source.Checkpoint = func(dir string) error {
		err := checkpoint(dir)
		if errors.Is(err, persistence.ErrDamaged) {
			k.record(context.Background(), k.last(messages.UpkeepStoreCheck), "A backup found damage", time.Now().UTC(), err)
		}
		return err
	}
	return source
}

func (k Keeper) check(ctx context.Context) error {
	if err := k.Store.CheckFiles(ctx, fileRest); err != nil {
		return err
	}
	snapshot := k.Store.Snapshot()
	defer snapshot.Close()
	return verifyRecords(ctx, snapshot)
}

// verifyRecords takes at most a quarter of a core.
func verifyRecords(ctx context.Context, r persistence.Reader) error {
	rested := time.Now()
	problems := verify.Store(persistence.Paced(r, func() error {
		if time.Since(rested) > readSpell {
			time.Sleep(readRest)
			rested = time.Now()
		}
		return ctx.Err()
	}))
	if len(problems) > 0 {
		return fmt.Errorf("its records do not agree; stop the node and run `pippa verify`. The first fault: %s", problems[0])
	}
	return nil
}
