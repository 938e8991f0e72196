// Package attachments keeps the files that come with the owner's messages in
// the workspace, and makes of each what a model can be given.
package attachments

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/durable"
	"github.com/pippa-runtime/pippa/messages"
)

// Dir is their directory in the workspace.
const Dir = "attachments"

// maxNameBytes leaves room for the ending of a copy, within what file systems allow.
const maxNameBytes = 200

// Workspace is the workspace's absolute path.
type Workspace string

// CheckSize refuses a file that is empty or over the limit.
func CheckSize(name string, size int64) error {
	switch {
	case size == 0:
		return messages.Invalid.Errorf("%s is empty", plainName(name))
	case size > messages.MaxAttachmentBytes:
		return messages.Invalid.Errorf("%s is over the limit of %d MiB for an attachment", plainName(name), messages.MaxAttachmentBytes>>20)
	default:
		return nil
	}
}

// CheckCount refuses more files than one message may have.
func CheckCount(count int) error {
	if count > messages.MaxAttachments {
		return messages.Invalid.Errorf("a message may have %d attachments, and this one has %d", messages.MaxAttachments, count)
	}
	return nil
}

// Keep stores a file and returns its path in the workspace. The same name and content get the same path.
func (w Workspace) Keep(name string, data []byte) (string, error) {
	if err := CheckSize(name, int64(len(data))); err != nil {
		return "", err
	}
	kept := path.Join(Dir, fmt.Sprintf("%.8x", sha256.Sum256(data)), plainName(name))
	return kept, w.write(kept, data)
}

// NotKept stands for a file that a channel could not hand over, so that the rest of its message can go on.
func NotKept(name, why string) messages.Attachment {
	return messages.Attachment{Path: plainName(name), Unread: why}
}

// plainName makes a sender's name for a file safe in a path, a prompt and a terminal.
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(" .,-+()", r) {
			return r
		}
		return '_'
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	// The end is what tells a file's type.
	name = strings.Trim(strings.ToValidUTF8(name[max(len(name)-maxNameBytes, 0):], ""), ". ")
	if name == "" {
		return "file"
	}
	return name
}

// write leaves the whole file or none.
func (w Workspace) write(name string, data []byte) error {
	root, err := os.OpenRoot(string(w))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return durable.ReplaceIn(root, name, data, 0o600)
}

// Content returns a file that is kept under [Dir].
func (w Workspace) Content(name string) ([]byte, error) {
	missing := messages.NotFound.Errorf("there is no attachment %.300q in the workspace", name)
	if !fs.ValidPath(name) || !strings.HasPrefix(name, Dir+"/") {
		return nil, missing
	}
	root, err := os.OpenRoot(string(w))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Opening a FIFO would otherwise wait.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, missing
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, missing
	}
	if err := CheckSize(name, info.Size()); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(file, info.Size()))
}
