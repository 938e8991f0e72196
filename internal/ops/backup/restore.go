package backup

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pippa-runtime/pippa/internal/durable"
)

// Restore unpacks a backup into a data directory that is missing or empty.
// Nothing is put in place until the whole archive has been read and accept has
// passed the unpacked store.
func Restore(in io.Reader, dataDir string, accept func(storeDir string) error) error {
	present, err := os.ReadDir(dataDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.ContainsFunc(present, func(entry fs.DirEntry) bool { return entry.Name() != "lost+found" }) {
		return fmt.Errorf("%s is not empty, and restore never overwrites; move that folder aside, or give another --data", dataDir)
	}
	existed := err == nil
	archive, err := open(in)
	if err != nil {
		return err
	}
	err = archive.restore(dataDir, accept)
	if err != nil && !existed {
		return errors.Join(err, unlessGone(os.Remove(dataDir)))
	}
	return err
}

// restore works inside the data directory, which may be a mount point that cannot be renamed.
func (u unpacker) restore(dataDir string, accept func(string) error) error {
	if err := errors.Join(os.MkdirAll(dataDir, 0o700), os.Chmod(dataDir, 0o700)); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(dataDir, scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := u.extract(scratch); err != nil {
		return err
	}
	if err := accept(filepath.Join(scratch, storeName)); err != nil {
		return err
	}
	entries, err := os.ReadDir(scratch)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(scratch, entry.Name()), filepath.Join(dataDir, entry.Name())))
	}
	return errors.Join(err, durable.SyncAndClose(os.Open(dataDir)))
}

func (u unpacker) extract(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var folders []string
	err = u.each(func(header *tar.Header) error {
		switch mode := header.FileInfo().Mode().Perm(); header.Typeflag {
		case tar.TypeDir:
			folders = append(folders, header.Name)
			return root.Mkdir(header.Name, mode|0o700)
		case tar.TypeSymlink:
			return root.Symlink(header.Linkname, header.Name)
		default:
			file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
			if err != nil {
				return err
			}
			_, err = io.Copy(file, u)
			return errors.Join(err, durable.SyncAndClose(file, nil), root.Chtimes(header.Name, header.ModTime, header.ModTime))
		}
	})
	for _, folder := range folders {
		err = errors.Join(err, durable.SyncAndClose(root.Open(folder)))
	}
	return err
}
