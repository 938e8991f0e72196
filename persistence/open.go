package persistence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

// The layouts of a store. An older one is migrated at start, one way.
const (
	// FormatVersion is the first, and the oldest that this code opens.
	FormatVersion = 1
	// CurrentFormat is the one that this code writes.
	CurrentFormat = 2
)

// ErrInUse means that another process has the store open.
var ErrInUse = errors.New("another node is using this data directory")

// ErrMissing means that there is no store where one must exist.
var ErrMissing = errors.New("the store is missing")

// Options adjusts how a store is opened. The zero value suits a real disk.
type Options struct {
	FS vfs.FS
	// ReadOnly changes no file, and refuses a store that does not exist.
	ReadOnly bool
	// MustExist refuses with [ErrMissing] to create a store.
	MustExist bool
	// Around wraps each commit: the node times and publishes it, and the
	// simulator crashes on either side of it.
	Around func(commit *messages.Commit, write func() error) error
	// Scanning is told of each scan of the store or a batch, with the name of the
	// table or index. The simulator watches for scans that grow with the store.
	Scanning func(name string, selected Range)
	// Fatal is called when Pebble cannot go on, as on a full disk or a damaged file. It must not return.
	Fatal func(error)
	// Warn is called with errors from Pebble's background work.
	Warn func(error)
}

func (o Options) withDefaults() Options {
	if o.FS == nil {
		o.FS = vfs.Default
	}
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	return o
}

var headers = newTable("store", byNoActor, func(header) Key { return nil })

// opensFile is what format 1 had in place of the mark.
const opensFile = "OPENS"

// Open opens the store in dir, or creates one if there is none, and migrates
// one of an older format. A damaged or newer store is refused and left as it is.
func Open(dir string, options Options) (*Store, error) {
	options = options.withDefaults()
	if options.ReadOnly {
		store, _, err := inspect(dir, options)
		return store, err
	}
	if err := FinishRewrite(options.FS, dir); err != nil {
		return nil, err
	}
	if err := judge(dir, options); err != nil {
		return nil, err
	}
	store, err := openPebble(dir, options, false)
	if err != nil {
		return nil, err
	}
	if err := store.begin(options); err != nil {
		return nil, errors.Join(err, store.Abandon())
	}
	if options.Around != nil {
		store.around = options.Around
	}
	store.scanning = options.Scanning
	return store, nil
}

// judge reads a store before it is opened for writing, which rewrites files.
func judge(dir string, options Options) error {
	names, err := options.FS.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !slices.ContainsFunc(names, holdsData) {
		if options.MustExist {
			return ErrMissing
		}
		return nil
	}
	probe, head, err := inspect(dir, options)
	if err != nil {
		return err
	}
	noted := slices.Contains(names, damageNote)
	if noted || head.Format == 1 || probe.tableBytes() <= smallStore {
		err = probe.CheckFiles(context.Background(), 0)
	}
	if err == nil && noted {
		err = options.FS.Remove(options.FS.PathJoin(dir, damageNote))
	}
	return errors.Join(err, probe.Close())
}

func holdsData(name string) bool {
	return name == opensFile || name == markFile || strings.HasSuffix(name, ".sst") || strings.HasSuffix(name, ".log")
}

// inspect opens a store for reading, unless it is newer or has lost writes.
func inspect(dir string, options Options) (*Store, header, error) {
	store, err := openPebble(dir, options.withDefaults(), true)
	if errors.Is(err, ErrInUse) || errors.Is(err, fs.ErrPermission) {
		return nil, header{}, err
	}
	if err != nil {
		return nil, header{}, damaged(dir, err)
	}
	var head header
	var hasRecords bool
	var commits uint64
	err = Catch(func() {
		head, commits = headers.GetOrZero(store), countCommits(store)
		hasRecords = Conversations.Count(store, Range{Limit: 1}) > 0
	})
	switch synced := readMark(options.FS, dir); {
	case errors.Is(err, fs.ErrPermission):
	case err != nil:
		err = damaged(dir, err)
	case head.Format > CurrentFormat:
		err = fmt.Errorf("the store in %s has format %d, and this Pippa reads up to %d; "+
			"it was left untouched, so run a newer Pippa", dir, head.Format, CurrentFormat)
	case commits < synced:
		err = damaged(dir, fmt.Errorf("it holds %d of the %d writes that reached the disk", commits, synced))
	case head.Format <= 1 && head.Opens < readOpens(dir, options.FS), head.Format == 0 && hasRecords:
		err = damaged(dir, errors.New("its newest writes are missing"))
	}
	if err != nil {
		return nil, header{}, errors.Join(err, store.Close())
	}
	return store, head, nil
}

// readOpens returns 0 when the file is missing or torn: it is only ever a lower bound.
func readOpens(dir string, files vfs.FS) int {
	text, _ := readFile(files, files.PathJoin(dir, opensFile))
	opens, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return opens
}

func (s *Store) begin(options Options) (err error) {
	failure := s.Read(func() {
		s.mark, err = startMark(s.files, s.dir, countCommits(s), options.Warn)
		if err == nil {
			s.resume()
			err = s.migrate()
		}
	})
	return errors.Join(err, failure)
}

// resume finds where the feed and the hand-overs' serials left off.
func (s *Store) resume() {
	last, _ := First(feed.Scan(s, Range{Reverse: true}))
	s.lastFeed, s.syncedFeed = last.Position, last.Position
	for handover := range Handovers.Scan(s, Range{}) {
		s.lastHandover.Store(max(s.lastHandover.Load(), handover.Serial))
	}
}

func pebbleSettings() *pebble.Options {
	settings := &pebble.Options{
		FormatMajorVersion: pebble.FormatTableFormatV6,
		Merger:             commitAdder,
		// This includes the memtables. With no cgo it is on Go's heap, where the collector doubles it.
		CacheSize: 12 << 20,
	}
	// Most reads by id are for ids that are new.
	settings.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// Records of one table are much alike, and each block is compressed by itself.
	settings.Levels[0].BlockSize = 16 << 10
	// Opening a store looks at each of its files, so they had better be few.
	settings.TargetFileSizes[0] = 8 << 20
	return settings
}

func openPebble(dir string, options Options, readOnly bool) (*Store, error) {
	logger := pebbleLogger{options}
	settings := pebbleSettings()
	settings.FS, settings.ReadOnly, settings.Logger = writerFS{options.FS}, readOnly, logger
	settings.EventListener = &pebble.EventListener{BackgroundError: logger.background, DataCorruption: logger.stopAtDamage(dir)}
	if readOnly {
		// The read that met the damage returns it.
		settings.FS, settings.EventListener.DataCorruption = readerFS{options.FS}, func(pebble.DataCorruptionInfo) {}
	}
	db, err := pebble.Open(dir, settings)
	if err != nil {
		return nil, lockError(err)
	}
	direct := func(_ *messages.Commit, write func() error) error { return write() }
	return &Store{db: db, dir: dir, files: options.FS, readOnly: readOnly, around: direct}, nil
}

// lockError names a failure to take the lock, and passes on any other.
func lockError(err error) error {
	if errors.Is(err, syscall.EAGAIN) || strings.Contains(err.Error(), "lock held") {
		return ErrInUse
	}
	return err
}

type pebbleLogger struct{ Options }

func (pebbleLogger) Infof(string, ...any) {}

func (l pebbleLogger) Errorf(format string, args ...any) {
	l.Warn(fmt.Errorf(format, args...))
}

// Fatalf keeps the first line, since Pebble may add a stack trace and a list of files.
func (l pebbleLogger) Fatalf(format string, args ...any) {
	err := errors.New(firstLine(fmt.Errorf(format, args...)))
	if l.Fatal != nil {
		l.Fatal(err)
	}
	panic(Failure{err})
}

// background stops on a full disk, where Pebble would retry a flush without end.
func (l pebbleLogger) background(err error) {
	if errors.Is(err, syscall.ENOSPC) && l.Fatal != nil {
		l.Fatal(err)
	}
	l.Errorf("%w", err)
}

// stopAtDamage acts once, however many reads meet the damage.
func (l pebbleLogger) stopAtDamage(dir string) func(pebble.DataCorruptionInfo) {
	var once sync.Once
	return func(info pebble.DataCorruptionInfo) {
		once.Do(func() {
			cause := failsChecksum(info.Path)
			if err := writeFile(l.FS, l.FS.PathJoin(dir, damageNote), fmt.Appendln(nil, cause)); err != nil {
				l.Warn(err)
			}
			if l.Fatal != nil {
				l.Fatal(damaged(dir, cause))
			}
		})
	}
}
