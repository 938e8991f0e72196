package backup

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/durable"
)

// Save keeps what write produces at path, for the owner alone, and returns its
// size. The file appears only once it is on disk and has been read back whole.
// It may replace an earlier backup, and nothing else.
func Save(path string, write func(io.Writer) error) (int64, error) {
	if err := checkReplaceable(path); err != nil {
		return 0, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), scratchPrefix)
	if err != nil {
		return 0, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := errors.Join(write(draft), draft.Sync()); err != nil {
		return 0, err
	}
	size, err := draft.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	if err := readWhole(io.NewSectionReader(draft, 0, size)); err != nil {
		return 0, fmt.Errorf("nothing was saved: %w", err)
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return 0, err
	}
	return size, durable.SyncAndClose(os.Open(filepath.Dir(path)))
}

// Stream passes on what write produces, and fails unless that is a whole backup.
func Stream(out io.Writer, write func(io.Writer) error) error {
	from, to := io.Pipe()
	defer from.Close()
	go func() { to.CloseWithError(write(to)) }()
	if err := readWhole(io.TeeReader(from, out)); err != nil {
		return fmt.Errorf("what was written is no backup: %w", err)
	}
	return nil
}

func readWhole(in io.Reader) error {
	archive, err := open(in)
	if err != nil {
		return err
	}
	return archive.each(func(*tar.Header) error { return nil })
}

func checkReplaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	refusal := fmt.Errorf("%s exists and is not a Pippa backup; give the name of a new file", path)
	if !info.Mode().IsRegular() {
		return refusal
	}
	earlier, err := os.Open(path)
	if err != nil {
		return err
	}
	defer earlier.Close()
	if _, err := open(earlier); err != nil && info.Size() > 0 {
		return refusal
	}
	return nil
}
