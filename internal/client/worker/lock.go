package worker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// lockSession makes this the only process on the machine that works under its
// session. With no name given, it takes the first free one that this command
// has in this directory, so a worker that is started again finds its own items.
func (l *Loop) lockSession() (unlock func(), err error) {
	node, err := l.Find()
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	dir, _ := os.Getwd()
	given := l.Name
	for number := 1; ; number++ {
		if given == "" {
			l.Name = fmt.Sprintf("%s-%s-%d", host, digest(dir, l.Command)[:4], number)
		}
		l.worktrees = digest(node.Key, l.Name)
		file, err := os.OpenFile(filepath.Join(os.TempDir(), fmt.Sprintf("pippa-worker-%d-%s.lock", os.Getuid(), l.worktrees)),
			os.O_CREATE|os.O_RDONLY|syscall.O_NOFOLLOW, 0o600)
		if err != nil {
			return nil, err
		}
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		_ = file.Close()
		switch {
		case !errors.Is(err, syscall.EWOULDBLOCK):
			return nil, err
		case given != "":
			return nil, fmt.Errorf("another worker runs as the session %s; give this one its own with --session", given)
		}
	}
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:6])
}
