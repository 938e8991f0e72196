package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pippa-runtime/pippa/internal/durable"
)

const (
	// maxReadBytes leaves room in a result for the note that says it was cut.
	maxReadBytes  = maxResultBytes - 256
	maxDirEntries = 500
)

var (
	errOutside = errors.New("it is outside the workspace")
	errSpecial = errors.New("it is not an ordinary file")
	errNotText = errors.New("it is not text")
)

// workspace is the directory that file tools cannot leave, by any path or link.
type workspace string

// with opens the workspace, and calls use with the path's name inside it.
func (w workspace) with(path string, use func(root *os.Root, name string) error) error {
	name := filepath.Clean(strings.TrimSpace(path))
	if inside, err := filepath.Rel(string(w), name); err == nil {
		name = inside
	}
	if !filepath.IsLocal(name) {
		return pathError(path, errOutside)
	}
	root, err := os.OpenRoot(string(w))
	if err != nil {
		return fmt.Errorf("the workspace cannot be opened: %w", err)
	}
	defer root.Close()
	if err := use(root, name); err != nil {
		return pathError(path, err)
	}
	return nil
}

func pathError(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	// os.Root does not export the error that it gives for a link that leads out.
	if err.Error() == "path escapes from parent" {
		err = errOutside
	}
	return fmt.Errorf("%.200q: %w", path, err)
}

// open opens a file or a directory. It does not wait, as opening a FIFO would.
func open(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		err = errSpecial
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// readText returns the first limit bytes of a file, with no byte-order mark
// and with Unix line ends, and says whether there was more.
func readText(root *os.Root, name string, limit int) (text string, more bool, err error) {
	file, info, err := open(root, name)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, int64(limit)), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return "", false, err
	}
	if slices.Contains(data, 0) {
		return "", false, errNotText
	}
	return lineEnds.Replace(string(data)), info.Size() > int64(limit), nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (w workspace) read(path string) (text string, err error) {
	err = w.with(path, func(root *os.Root, name string) error {
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			text, err = list(root, name)
			return err
		}
		var more bool
		text, more, err = readText(root, name, maxReadBytes)
		if more {
			text += fmt.Sprintf("\n[… cut: these are the first %d of %d bytes; search finds lines in the rest]", maxReadBytes, info.Size())
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return cmp.Or(text, "(empty)"), nil
}

func list(root *os.Root, name string) (string, error) {
	dir, _, err := open(root, name)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(maxDirEntries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name()+"/")
		} else {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	if len(names) > maxDirEntries {
		names[maxDirEntries] = fmt.Sprintf("[… cut: there are more than %d entries]", maxDirEntries)
	}
	return strings.Join(names, "\n"), nil
}

// replace gives a file new content. A crash leaves the old content or the new, never a part.
func replace(root *os.Root, name, text string) error {
	mode := fs.FileMode(0o600)
	switch info, err := root.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errSpecial
	default:
		mode = info.Mode().Perm()
	}
	if _, err := root.Readlink(name); err == nil {
		// A rename would put a file in the link's place.
		return overwrite(root, name, text, mode)
	}
	return durable.ReplaceIn(root, name, []byte(text), mode)
}

func overwrite(root *os.Root, name, text string, mode fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NONBLOCK, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}
