package machine

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// disk is a file system in memory that can lose power. Pebble's own copies a
// whole file at each sync, so this one puts off that copy of the log until the power is cut.
type disk struct {
	*vfs.MemFS
	mu   sync.Mutex
	logs []*logFile
	// failing makes the log's syncs fail. With keeps, the bytes reach the disk all the same.
	failing, keeps bool
	// slowness is how long each sync of the log takes, and stalled how long they have taken since it was last read.
	slowness, stalled time.Duration
}

func newDisk() *disk { return &disk{MemFS: vfs.NewCrashableMem()} }

func (d *disk) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := d.MemFS.Create(name, category)
	return d.wrap(name, file, err)
}

func (d *disk) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := d.MemFS.ReuseForWrite(oldName, name, category)
	return d.wrap(name, file, err)
}

func (d *disk) wrap(name string, file vfs.File, err error) (vfs.File, error) {
	if err != nil || !strings.HasSuffix(name, ".log") {
		return file, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	log := &logFile{File: file, disk: d}
	d.logs = append(d.logs, log)
	return log, nil
}

// afterPowerCut returns a disk with only what this one has synced.
func (d *disk) afterPowerCut() *disk {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, log := range d.logs {
		// A sync in memory cannot fail.
		_ = log.File.Sync()
	}
	return &disk{MemFS: d.CrashClone(vfs.CrashCloneCfg{})}
}

// during runs a write on a disk whose syncs fail or are slow, and returns how long they took.
func (d *disk) during(write func(), failing, keeps bool, slowness time.Duration) time.Duration {
	d.mu.Lock()
	d.failing, d.keeps, d.slowness, d.stalled = failing, keeps, slowness, 0
	d.mu.Unlock()
	write()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.slowness = 0
	return d.stalled
}

// logFile passes on only the bytes that have been synced.
type logFile struct {
	vfs.File
	disk     *disk
	unsynced []byte
}

func (f *logFile) Write(data []byte) (int, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	f.unsynced = append(f.unsynced, data...)
	return len(data), nil
}

func (f *logFile) Sync() error {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	f.disk.stalled += f.disk.slowness
	// Only a commit's sync fails. At that of a log's trailer, Pebble would end the simulator's own process.
	const longestTrailer = 32
	fails := f.disk.failing && len(f.unsynced) > longestTrailer
	var err error
	if !fails || f.disk.keeps {
		_, err = f.File.Write(f.unsynced)
	}
	f.unsynced = f.unsynced[:0]
	if fails {
		return errSyncFailed
	}
	return err
}

func (f *logFile) SyncData() error { return f.Sync() }

func (f *logFile) Close() error {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	f.disk.logs = slices.DeleteFunc(f.disk.logs, func(log *logFile) bool { return log == f })
	synced := f.File.Sync()
	_, written := f.File.Write(f.unsynced)
	return errors.Join(synced, written, f.File.Close())
}
