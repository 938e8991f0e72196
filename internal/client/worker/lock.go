package worker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Lock makes this the only process on the machine that works under the key and the session. With no name given, it takes
// the first free one that the command has in this directory, so a worker that is started again finds its own items.
func (s *Session) Lock(key string, command []string) (unlock func(), err error) {
	host, _ := os.Hostname()
	dir, _ := os.Getwd()
	given := s.Name
	for number := 1; ; number++ {
		if given == "" {
			s.Name = fmt.Sprintf("%s-%s-%d", host, digest(dir, command)[:4], number)
		}
		file, err := os.OpenFile(filepath.Join(os.TempDir(), fmt.Sprintf("pippa-worker-%d-%s.lock", os.Getuid(), digest(key, s.Name))),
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
