package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

func TestAnAutomaticBackupRestoresWithTheLastGoodConfig(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	config := fmt.Sprintf("backup: {dir: %q}\n", dir)
	in, restored := newInstall(t, config), newInstall(t, "")
	wantContains(t, in.fail("check", "--last-good"), "has kept a copy")
	in.serve()
	nodetest.Eventually(t, "status shows the backup", func() bool { return strings.Contains(in.run("status"), "ago in "+dir) })
	saved, err := filepath.Glob(filepath.Join(dir, "pippa-*.tar.gz"))
	if err != nil || len(saved) == 0 {
		t.Fatalf("no backup was saved: %v", err)
	}
	restored.run("restore", saved[0])
	restored.configure("backpu: [")
	if kept := restored.run("check", "--last-good"); kept != config {
		t.Errorf("the last good config is %q", kept)
	}
}
