package persistence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/messages"
)

// FormatVersion is the layout that this code writes. Upgrades are explicit and one-way.
const FormatVersion = 1

// ErrInUse means that another process has the store open.
var ErrInUse = errors.New("another node is using this data directory")

// Options adjusts how a store is opened. The zero value suits a real disk.
type Options struct {
	FS vfs.FS
	// ReadOnly changes no file, and refuses a store that does not exist.
	ReadOnly bool
	// Around wraps each commit: the node times and publishes it, and the
	// simulator crashes on either side of it.
	Around func(commit *messages.Commit, write func() error) error
	// Scanning is told of each scan of the store or a batch, with the name of the
	// table or index. The simulator watches for scans that grow with the store.
	Scanning func(name string, selected Range)
	// Fatal is called when Pebble cannot go on, as on a full disk. It must not return.
	Fatal func(error)
	// Warn is called with errors from Pebble's background work.
	Warn func(error)
}

// header is the record that every store has.
type header struct {
	Format int `json:"format"`
	// Opens is also kept in opensFile. Pebble takes a destroyed log for a torn
	// write and drops it; a count that went backwards reveals the loss.
	Opens int `json:"opens"`
}

var headers = newTable("store", byNoActor, func(header) Key { return nil })

const opensFile = "OPENS"

// Open opens the store in dir, or creates one if there is none. A damaged or
// newer store is refused and left as it is.
func Open(dir string, options Options) (*Store, error) {
	if options.FS == nil {
		options.FS = vfs.Default
	}
	names, err := options.FS.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var head header
	if slices.ContainsFunc(names, holdsData) || options.ReadOnly {
		// Opening for writing rewrites files, so the store is judged read-only first.
		var probe *Store
		probe, head, err = inspect(dir, options)
		if err != nil {
			return nil, err
		}
		if options.ReadOnly {
			return probe, nil
		}
		if err := probe.Close(); err != nil {
			return nil, err
		}
	}
	store, err := openPebble(dir, options, false)
	if err != nil {
		return nil, err
	}
	if err := store.begin(dir, options.FS, head.Opens+1); err != nil {
		return nil, errors.Join(err, store.Abandon())
	}
	if options.Around != nil {
		store.around = options.Around
	}
	store.scanning = options.Scanning
	return store, nil
}

func holdsData(name string) bool {
	return name == opensFile || strings.HasSuffix(name, ".sst") || strings.HasSuffix(name, ".log")
}

func inspect(dir string, options Options) (*Store, header, error) {
	store, err := openPebble(dir, options, true)
	if errors.Is(err, ErrInUse) {
		return nil, header{}, err
	}
	if err != nil {
		return nil, header{}, damaged(dir, err)
	}
	var head header
	var hasRecords bool
	err = Catch(func() {
		head = headers.GetOrZero(store)
		hasRecords = Conversations.Count(store, Range{Limit: 1}) > 0
	})
	switch {
	case err != nil:
		err = damaged(dir, err)
	case head.Format > FormatVersion:
		err = fmt.Errorf("the store in %s has format %d, and this Pippa reads up to %d; "+
			"it was left untouched, so run a newer Pippa", dir, head.Format, FormatVersion)
	case head.Opens < readOpens(dir, options.FS), head.Format == 0 && hasRecords:
		err = damaged(dir, errors.New("its newest writes are missing"))
	}
	if err != nil {
		return nil, header{}, errors.Join(err, store.Close())
	}
	return store, head, nil
}

func damaged(dir string, cause error) error {
	return fmt.Errorf("the store in %s is damaged (%w); it was left untouched, "+
		"so move it aside and run `pippa restore` on a backup", dir, cause)
}

// readOpens returns 0 when the file is missing or torn: it is only ever a lower bound.
func readOpens(dir string, files vfs.FS) int {
	file, err := files.Open(files.PathJoin(dir, opensFile))
	if err != nil {
		return 0
	}
	defer file.Close()
	text, _ := io.ReadAll(file)
	opens, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return opens
}

func (s *Store) begin(dir string, files vfs.FS, opens int) error {
	b := s.Batch()
	if err := Catch(func() {
		headers.Put(b, header{Format: FormatVersion, Opens: opens})
		last, _ := First(feed.Scan(s, Range{Reverse: true}))
		s.lastFeed, s.syncedFeed = last.Position, last.Position
		for handover := range Handovers.Scan(s, Range{}) {
			s.lastHandover.Store(max(s.lastHandover.Load(), handover.Serial))
		}
	}); err != nil {
		return damaged(dir, err)
	}
	if err := b.Commit(); err != nil {
		return err
	}
	file, err := files.Create(files.PathJoin(dir, opensFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, opens)
	return errors.Join(err, file.Close())
}

func openPebble(dir string, options Options, readOnly bool) (*Store, error) {
	logger := pebbleLogger{options}
	settings := &pebble.Options{
		FS:                 options.FS,
		ReadOnly:           readOnly,
		FormatMajorVersion: pebble.FormatTableFormatV6,
		// This includes the memtables. With no cgo it is on Go's heap, where the collector doubles it.
		CacheSize:     12 << 20,
		Logger:        logger,
		EventListener: &pebble.EventListener{BackgroundError: logger.background},
	}
	// Most reads by id are for ids that are new.
	settings.Levels[0].FilterPolicy = bloom.FilterPolicy(10)
	// Opening a store looks at each of its files, so they had better be few.
	settings.TargetFileSizes[0] = 8 << 20
	db, err := pebble.Open(dir, settings)
	if errors.Is(err, syscall.EAGAIN) || err != nil && strings.Contains(err.Error(), "lock held") {
		return nil, ErrInUse
	}
	if err != nil {
		return nil, err
	}
	direct := func(_ *messages.Commit, write func() error) error { return write() }
	return &Store{db: db, readOnly: readOnly, around: direct}, nil
}

type pebbleLogger struct{ Options }

func (pebbleLogger) Infof(string, ...any) {}

func (l pebbleLogger) Errorf(format string, args ...any) {
	if l.Warn != nil {
		l.Warn(fmt.Errorf(format, args...))
	}
}

func (l pebbleLogger) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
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
