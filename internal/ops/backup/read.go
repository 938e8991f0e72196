package backup

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
)

var errNotABackup = errors.New("it is not a Pippa backup; `pippa backup FILE` makes one")

// unpacker reads an archive that starts as a backup does.
type unpacker struct {
	*tar.Reader
	zipped io.Reader
}

func open(in io.Reader) (unpacker, error) {
	zipped, err := gzip.NewReader(in)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) {
		return unpacker{}, errNotABackup
	}
	if err != nil {
		return unpacker{}, broken(err)
	}
	archive := unpacker{tar.NewReader(zipped), zipped}
	first, err := archive.Next()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return archive, broken(err)
	case err != nil || first.Name != markerName:
		return archive, errNotABackup
	case archive.text() != format:
		return archive, errors.New("it is damaged, or was made by a newer Pippa")
	}
	return archive, nil
}

func broken(cause error) error { return fmt.Errorf("it is cut short or damaged (%w)", cause) }

// text reads a short entry. A read that fails will fail again for the next caller.
func (u unpacker) text() string {
	text, _ := io.ReadAll(io.LimitReader(u, 4096))
	return string(text)
}

// each passes on the entries that are safe to write, and fails at any that is
// not. It returns nil only for a whole backup.
func (u unpacker) each(take func(*tar.Header) error) error {
	folders := map[string]bool{".": true}
	for {
		header, err := u.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return broken(err)
		}
		if header.Name == failureName {
			return fmt.Errorf("the backup could not be finished: %s", u.text())
		}
		header.Name = strings.TrimSuffix(header.Name, "/")
		if !isSafe(header, folders) {
			return fmt.Errorf("its entry %q is not safe to restore", header.Name)
		}
		if header.Typeflag == tar.TypeDir {
			folders[header.Name] = true
		}
		if err := take(header); errors.Is(err, io.ErrUnexpectedEOF) {
			return broken(err)
		} else if err != nil {
			return err
		}
	}
	// The checksum comes after the last entry.
	if _, err := io.Copy(io.Discard, u.zipped); err != nil {
		return broken(err)
	}
	if !folders[storeName] {
		return errors.New("it holds no store")
	}
	return nil
}

// isSafe wants an entry's parent to be a real folder of the archive, so that nothing is written through a link.
func isSafe(header *tar.Header, folders map[string]bool) bool {
	name := header.Name
	if !filepath.IsLocal(name) || name != path.Clean(name) || name == "." || !folders[path.Dir(name)] {
		return false
	}
	top, _, nested := strings.Cut(name, "/")
	return header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeDir ||
		header.Typeflag == tar.TypeSymlink && nested && !strings.EqualFold(top, storeName)
}
