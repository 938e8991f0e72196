package persistence

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
)

func readFile(files vfs.FS, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// writeFile returns once the file and its name are on disk.
func writeFile(files vfs.FS, path string, content []byte) error {
	file, err := files.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close(), syncDir(files, files.PathDir(path)))
}

func syncDir(files vfs.FS, dir string) error {
	file, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// writerFS keeps Pebble's markers in order with the files around them. Pebble
// creates a manifest, creates the marker that names it and removes the old marker,
// and only then syncs the directory. A power cut may keep any of the three without
// the others, which would leave a marker with no manifest, or no marker at all.
type writerFS struct{ vfs.FS }

func (f writerFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if err := f.syncBeforeMarker(path); err != nil {
		return nil, err
	}
	return f.FS.Create(path, category)
}

func (f writerFS) Remove(path string) error {
	if err := f.syncBeforeMarker(path); err != nil {
		return err
	}
	return f.FS.Remove(path)
}

func (f writerFS) syncBeforeMarker(path string) error {
	if !strings.HasPrefix(f.PathBase(path), "marker.") {
		return nil
	}
	return syncDir(f.FS, f.PathDir(path))
}

// readerFS lets a store be locked on a disk that refuses writes.
type readerFS struct{ vfs.FS }

// Lock falls back to a shared lock, which needs no writing. It still meets the
// lock of a node that reaches the same files through another mount.
func (f readerFS) Lock(path string) (io.Closer, error) {
	lock, err := f.FS.Lock(path)
	if _, unwritable := errors.AsType[*fs.PathError](err); !unwritable {
		return lock, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return io.NopCloser(nil), nil
	}
	if err != nil {
		return nil, err
	}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_RDLCK}); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
