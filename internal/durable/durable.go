// Package durable writes files so that a crash leaves the old content or the new, and never a part.
package durable

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// draftPrefix is that of the node's temporary files, which backups and salvage leave out.
const draftPrefix = ".pippa-"

// Replace gives the file at path this content and exactly this mode, and syncs its directory too.
func Replace(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), draftPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), SyncAndClose(draft, nil)); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return SyncAndClose(os.Open(filepath.Dir(path)))
}

// ReplaceIn gives a file below root this content, by no path that leads out of root.
func ReplaceIn(root *os.Root, name string, content []byte, mode fs.FileMode) error {
	draft := filepath.Join(filepath.Dir(name), draftPrefix+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, SyncAndClose(file, nil))
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}

// SyncAndClose takes what opening a file or a directory returned.
func SyncAndClose(file *os.File, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
