//go:build !linux

package confine

import (
	"context"
	"os/exec"
)

// Available reports whether this system enforces [Limits].
func Available() bool { return false }

// Shell prepares /bin/sh to run a line.
func Shell(ctx context.Context, _ Limits, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
