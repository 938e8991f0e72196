package salvage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/durable"
	"github.com/pippa-runtime/pippa/persistence"
)

// DataDir salvages the store of a data directory into one that is missing or
// empty, and copies the other files beside it. The store is put in place last,
// so a salvage that is cut short leaves none.
func DataDir(dir, newDir string) (Report, error) {
	present, err := os.ReadDir(newDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Report{}, err
	}
	if slices.ContainsFunc(present, func(entry fs.DirEntry) bool { return entry.Name() != "lost+found" }) {
		return Report{}, fmt.Errorf("%s is not empty, and salvage never overwrites; give a new directory", newDir)
	}
	if err := errors.Join(os.MkdirAll(newDir, 0o700), os.Chmod(newDir, 0o700)); err != nil {
		return Report{}, err
	}
	draft := filepath.Join(newDir, ".pippa-salvage")
	defer os.RemoveAll(draft)
	report, err := Store(filepath.Join(dir, config.StoreDir), draft, persistence.Options{}, time.Now())
	if err != nil {
		return report, err
	}
	report.Losses = append(report.Losses, copyFiles(dir, newDir)...)
	return report, errors.Join(os.Rename(draft, filepath.Join(newDir, config.StoreDir)), durable.SyncAndClose(os.Open(newDir)))
}

// copyFiles goes on past a file that cannot be read, and lists those.
func copyFiles(dir, newDir string) (failed []persistence.Loss) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		leftOut := name == config.StoreDir || name == client.NodeFile || name == "lost+found" ||
			strings.HasPrefix(name, ".pippa-") || strings.HasPrefix(name, persistence.Format1Copy(config.StoreDir))
		switch {
		case leftOut && entry.IsDir():
			return fs.SkipDir
		case err == nil && !leftOut && name != ".":
			err = copyEntry(filepath.Join(dir, name), filepath.Join(newDir, name), entry)
		}
		if err != nil {
			failed = append(failed, persistence.Loss{What: fmt.Sprintf("the file %s (%v)", name, err), Kinds: []string{"file"}})
		}
		return nil
	})
	return failed
}

func copyEntry(from, to string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	switch info.Mode().Type() { //nolint:exhaustive // A file mode is a set of bits, not an enum.
	case fs.ModeDir:
		return os.Mkdir(to, info.Mode().Perm()|0o700)
	case fs.ModeSymlink:
		target, err := os.Readlink(from)
		return errors.Join(err, os.Symlink(target, to))
	case 0:
		return copyFile(from, to, info.Mode().Perm())
	default:
		// Sockets and pipes hold nothing.
		return nil
	}
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, durable.SyncAndClose(copied, nil))
}
