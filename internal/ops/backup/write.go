// Package backup packs a data directory into a tar.gz, and puts one back.
package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	storeName     = config.StoreDir
	configName    = config.DefaultFile
	workspaceName = config.DefaultWorkspace

	// markerName is an archive's first entry, and holds its format.
	markerName = ".pippa-backup"
	format     = "1\n"
	// failureName ends an archive that could not be finished, and holds the cause.
	failureName = ".pippa-backup-failed"
	// scratchPrefix starts the name of each temporary file and folder.
	scratchPrefix = ".pippa-scratch-"

	// smallFile is the size up to which a file is read in one go, so that a job may be rewriting it.
	smallFile = 1 << 20
)

// Source says where a node's files are. Every path is absolute.
type Source struct {
	DataDir, Config, Workspace string
	// Checkpoint copies a store that is in use. It is nil when the caller holds the lock of one that is not.
	Checkpoint func(dir string) error
}

// Write streams a backup. The config and the workspace go in under their
// default names, wherever they are. A failure is also written into the archive,
// for a reader at the far end of a connection.
func Write(out io.Writer, source Source) error {
	// The store's files are compressed already, so more effort would gain little.
	zipped, _ := gzip.NewWriterLevel(out, gzip.BestSpeed)
	archive := packer{tar.NewWriter(zipped)}
	err := archive.addText(markerName, format)
	if err == nil {
		err = archive.addAll(source)
	}
	if err != nil {
		return errors.Join(err, archive.addText(failureName, err.Error()), zipped.Close())
	}
	return errors.Join(archive.Close(), zipped.Close())
}

// RemoveScratch deletes what a backup left in the data directory when its node was killed.
func RemoveScratch(dataDir string) error {
	entries, err := os.ReadDir(dataDir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dataDir, entry.Name())))
		}
	}
	return err
}

type packer struct{ *tar.Writer }

func (p packer) addAll(source Source) error {
	if err := p.addStore(source); err != nil {
		return err
	}
	entries, err := os.ReadDir(source.DataDir)
	err = errors.Join(err, p.addTree(configName, source.Config), p.addTree(workspaceName, source.Workspace))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case name == storeName, name == configName, name == workspaceName, name == client.NodeFile:
		case strings.HasPrefix(name, ".pippa-"), strings.HasPrefix(name, persistence.Format1Copy(storeName)):
		default:
			err = p.addTree(name, filepath.Join(source.DataDir, name))
		}
	}
	return err
}

func (p packer) addStore(source Source) error {
	if source.Checkpoint == nil {
		return p.addTree(storeName, filepath.Join(source.DataDir, storeName))
	}
	// On the store's own disk a checkpoint is made of hard links, and takes almost no room.
	scratch, err := os.MkdirTemp(source.DataDir, scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, storeName)
	if err := source.Checkpoint(copied); err != nil {
		return fmt.Errorf("cannot copy the store: %w", err)
	}
	return p.addTree(storeName, copied)
}

// addTree follows a symlink at the top, and keeps those below as links. What vanishes meanwhile is left out.
func (p packer) addTree(name, top string) error {
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return unlessGone(err)
	}
	return filepath.WalkDir(top, func(at string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = p.addEntry(path.Join(name, strings.TrimPrefix(at, top)), at, entry)
		}
		if errors.Is(err, fs.ErrNotExist) && entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		return unlessGone(err)
	})
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (p packer) addEntry(name, at string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime().Truncate(time.Second)}
	switch info.Mode().Type() { //nolint:exhaustive // A file mode is a set of bits, not an enum.
	case 0:
		return p.addFile(header, at)
	case fs.ModeDir:
		header.Typeflag, header.Name = tar.TypeDir, name+"/"
	case fs.ModeSymlink:
		header.Typeflag = tar.TypeSymlink
		header.Linkname, err = os.Readlink(at)
		if err != nil {
			return err
		}
	default:
		// Sockets and pipes hold nothing.
		return nil
	}
	return p.WriteHeader(header)
}

func (p packer) addFile(header *tar.Header, at string) error {
	file, err := os.Open(at)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, smallFile))
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr); err != nil {
		return err
	}
	header.Size = int64(len(start))
	if header.Size == smallFile {
		header.Size = info.Size()
	}
	if err := p.WriteHeader(header); err != nil {
		return err
	}
	written, err := io.CopyN(p, io.MultiReader(bytes.NewReader(start), file), header.Size)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s shrank while it was being read; run the backup again", at)
	}
	// The entry must be filled before the next one can say what went wrong.
	for ; written < header.Size; written += smallFile {
		if _, closed := p.Write(make([]byte, min(header.Size-written, smallFile))); closed != nil {
			break
		}
	}
	return err
}

func (p packer) addText(name, text string) error {
	if err := p.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(text)), ModTime: time.Now().Truncate(time.Second)}); err != nil {
		return err
	}
	_, err := io.WriteString(p, text)
	return err
}
