package persistence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// ErrDamaged is within every error that means that what was stored cannot be read back.
var ErrDamaged = errors.New("damaged")

// DamageRemedy is what the owner can do about a damaged store.
const DamageRemedy = "put a backup in a new data directory with `pippa restore FILE`, " +
	"or copy what can be read with `pippa salvage NEW_DIR`"

const (
	// damageNote is left by a node that met damage, so that the next start looks for it and refuses.
	damageNote = "DAMAGED"
	// smallStore is the size up to which every start checks every file. It takes a few milliseconds.
	smallStore = 4 << 20
)

// Damage says in a few words what is damaged, if that is what the error is about.
func Damage(err error) (string, bool) {
	if corruption := pebble.ExtractDataCorruptionInfo(err); corruption != nil {
		return failsChecksum(corruption.Path).Error(), true
	}
	if refusal, ok := errors.AsType[damageError](err); ok {
		return refusal.cause, true
	}
	failure, unreadable := errors.AsType[Failure](err)
	if unreadable && (errors.Is(err, ErrDamaged) || errors.Is(err, syscall.EIO) || pebble.IsCorruptionError(err)) {
		return firstLine(failure.Err), true
	}
	return "", false
}

func failsChecksum(path string) error {
	return fmt.Errorf("%s fails its checksum", vfs.Default.PathBase(path))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

type damageError struct {
	dir, cause string
	// tablesMissing means that the cause names table files that are gone.
	tablesMissing bool
}

func (e damageError) Error() string {
	return fmt.Sprintf("the store in %s is damaged (%s) and was left untouched; %s", e.dir, e.cause, DamageRemedy)
}

func (damageError) Unwrap() error { return ErrDamaged }

// missingTable matches the only place where Pebble says which table files it could not find.
var missingTable = regexp.MustCompile(`file (\d+) \(type sstable\) unknown`)

func damaged(dir string, cause error) error {
	if missing := missingTable.FindAllStringSubmatch(cause.Error(), -1); missing != nil {
		short := missing[0][1] + ".sst is missing"
		if len(missing) > 1 {
			short = fmt.Sprintf("%d table files are missing, %s.sst among them", len(missing), missing[0][1])
		}
		return damageError{dir: dir, cause: short, tablesMissing: true}
	}
	short, known := Damage(cause)
	if !known {
		short = firstLine(cause)
	}
	return damageError{dir: dir, cause: short}
}

// Read is [Catch] for a caller that reports to the owner: damage comes back with what to do about it.
func (s *Store) Read(read func()) error {
	err := Catch(read)
	if _, isDamage := Damage(err); isDamage {
		return damaged(s.dir, err)
	}
	return err
}

// CheckFiles reads every table file from the disk and checks its checksums,
// resting after every 8 MB. The store may be in use.
// Its log is checked by opening it.
func (s *Store) CheckFiles(ctx context.Context, rest time.Duration) error {
	levels, err := s.db.SSTables()
	if err != nil {
		return err
	}
	pace := &pacer{rest: rest}
	for _, table := range slices.Concat(levels...) {
		path := s.files.PathJoin(s.dir, table.BackingSSTNum.String()+".sst")
		switch err := checkTableFile(ctx, s.files, path, pace); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
		case errors.Is(err, fs.ErrNotExist) && !s.readOnly:
			// A compaction has read the file, and replaced it.
		case pebble.IsCorruptionError(err), errors.Is(err, errBadBlock):
			return damaged(s.dir, failsChecksum(path))
		case errors.Is(err, fs.ErrPermission):
			return err
		default:
			return damaged(s.dir, fmt.Errorf("%s: %w", s.files.PathBase(path), err))
		}
	}
	return nil
}

// checkTableFile decompresses nothing but the file's indexes, which reading its layout checks.
func checkTableFile(ctx context.Context, files vfs.FS, path string, pace *pacer) error {
	layout, err := readLayout(files, path)
	if err != nil {
		return err
	}
	file, err := files.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	blocks := append(dataBlocks(layout), layout.ValueBlock...)
	for _, filter := range layout.Filter {
		blocks = append(blocks, filter.Handle)
	}
	var stored []byte
	for _, handle := range blocks {
		stored, err = readStoredBlock(file, handle, stored)
		if err := cmp.Or(err, pace.after(ctx, len(stored))); err != nil {
			return err
		}
	}
	return nil
}

type pacer struct {
	rest time.Duration
	read int
}

func (p *pacer) after(ctx context.Context, bytes int) error {
	const stretch = 8 << 20
	p.read += bytes
	if p.read < stretch {
		return nil
	}
	p.read = 0
	select {
	case <-ctx.Done():
	case <-time.After(p.rest):
	}
	return ctx.Err()
}

func (s *Store) tableBytes() (total uint64) {
	for _, level := range s.db.Metrics().Levels {
		total += uint64(level.TablesSize)
	}
	return total
}

// Checkpoint makes a consistent copy of the store in a directory that does not
// exist yet, and reads it back. A damaged store leaves no copy.
func (s *Store) Checkpoint(dir string) error {
	if s.readOnly {
		return errors.New("a store that is open for reading cannot be checkpointed")
	}
	commits := s.mark.commits.Load()
	// A crash can leave no log to flush at start. Until a flush, Pebble would then copy none of the manifest.
	if err := s.db.Flush(); err != nil {
		return err
	}
	if err := s.db.Checkpoint(dir, pebble.WithFlushedWAL()); err != nil {
		return err
	}
	err := errors.Join(Catch(func() { s.unsynced().await(nil, []byte{math.MaxUint8}) }),
		writeFile(s.files, s.files.PathJoin(dir, markFile), encodeMark(commits)))
	if err == nil {
		err = checkCopy(s.files, dir)
	}
	if err == nil {
		return nil
	}
	if cause, isDamage := Damage(err); isDamage {
		err = damageError{dir: s.dir, cause: cause}
	}
	return errors.Join(err, s.files.RemoveAll(dir))
}

func checkCopy(files vfs.FS, dir string) error {
	copied, err := Open(dir, Options{FS: files, ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(copied.CheckFiles(context.Background(), 0), copied.Close())
}
