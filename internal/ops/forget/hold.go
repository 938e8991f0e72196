package forget

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// Hold keeps a node from starting on the data directory until it is closed, or the process ends in any way.
func Hold(dataDir string) (io.Closer, error) {
	dir, err := os.Open(dataDir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return dir, nil
}

// AwaitRelease returns once nobody has a [Hold] on the data directory, or ctx ends. It calls waiting if somebody has.
func AwaitRelease(ctx context.Context, dataDir string, waiting func()) {
	for first := true; ctx.Err() == nil && isHeld(dataDir); first = false {
		if first {
			waiting()
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// isHeld is false for a directory that is missing or cannot be locked.
func isHeld(dataDir string) bool {
	dir, err := os.Open(dataDir)
	if err != nil {
		return false
	}
	defer dir.Close()
	return errors.Is(syscall.Flock(int(dir.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
