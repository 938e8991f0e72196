package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// backupName is a time layout, so that names sort by age and no other file is taken for one.
	backupName  = "pippa-20060102T150405Z.tar.gz"
	backupRetry = time.Hour
)

// BackUpIfDue makes one backup however many slots have passed, and the first in a folder at once.
func (k Keeper) BackUpIfDue(ctx context.Context, now time.Time) time.Time {
	settings := k.Settings()
	if settings.Backup == nil {
		publish(k.Metrics, messages.Upkeep{Task: messages.UpkeepBackup})
		return now.Add(never)
	}
	last := k.last(messages.UpkeepBackup)
	if last.Dir != settings.Backup.Dir {
		last.Dir, last.SucceededAt = settings.Backup.Dir, time.Time{}
	} else if due := nextBackup(last, settings); !isDue(last, due, now) {
		return due
	}
	err := prepareFolder(last)
	if err == nil {
		err = k.backUp(ctx, *settings.Backup, now)
	}
	k.record(ctx, last, "The backup failed", now, err)
	return now
}

func nextBackup(last messages.Upkeep, settings *messages.Settings) time.Time {
	// The config has checked that the schedule parses and repeats.
	slots, _ := schedule.Parse(settings.Backup.Schedule, settings.Zone)
	next, retry := slots.Next(last.TriedAt, last.TriedAt), last.TriedAt.Add(backupRetry)
	if next.IsZero() {
		next = last.TriedAt.Add(never)
	}
	if last.Error != "" && retry.Before(next) {
		return retry
	}
	return next
}

// prepareFolder never makes a folder a second time: with its disk unmounted, that would put the backups on another.
func prepareFolder(last messages.Upkeep) error {
	_, err := os.Stat(last.Dir)
	if errors.Is(err, fs.ErrNotExist) && !last.SucceededAt.IsZero() {
		return fmt.Errorf("%s is gone, with the backups in it; mount its disk, or make the folder again", last.Dir)
	}
	if err := os.MkdirAll(last.Dir, 0o700); err != nil {
		return err
	}
	return backup.RemoveScratch(last.Dir)
}

func (k Keeper) backUp(ctx context.Context, plan messages.BackupSettings, now time.Time) error {
	source := k.Files()
	checkpoint := source.Checkpoint
	source.Checkpoint = func(dir string) error {
		if err := checkpoint(dir); err != nil {
			return err
		}
		return verifyCopy(ctx, dir)
	}
	name := now.UTC().Format(backupName)
	_, err := backup.Save(filepath.Join(plan.Dir, name), func(out io.Writer) error { return backup.Write(untilDone{ctx, out}, source) })
	if err != nil {
		return err
	}
	if err := removeOlder(plan, name); err != nil {
		return fmt.Errorf("it was saved, and an older one could not be removed: %w", err)
	}
	return nil
}

// verifyCopy makes the checks that a restore would.
func verifyCopy(ctx context.Context, dir string) error {
	copied, err := persistence.Open(dir, persistence.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(verifyRecords(ctx, copied), copied.Close())
}

// untilDone keeps a long backup from holding up the node's stop.
type untilDone struct {
	ctx context.Context
	out io.Writer
}

func (w untilDone) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(data)
}

// removeOlder keeps the backup that was just made even if, by the clock, it is not the newest.
func removeOlder(plan messages.BackupSettings, made string) error {
	entries, err := os.ReadDir(plan.Dir)
	var others []string
	for _, entry := range entries {
		if _, foreign := time.Parse(backupName, entry.Name()); foreign == nil && entry.Name() != made {
			others = append(others, entry.Name())
		}
	}
	for _, name := range others[:max(len(others)+1-plan.Keep, 0)] {
		err = errors.Join(err, os.Remove(filepath.Join(plan.Dir, name)))
	}
	return err
}
