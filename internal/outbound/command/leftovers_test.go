package command

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnlyWhatIsSurelyALeftoverIsEnded(t *testing.T) {
	t.Parallel()
	const stays, leaves = "sleep 300; :", "sleep 300 & read _"
	for name, given := range map[string]struct {
		line, mark string
		edit       func(*note)
		ended      int
	}{
		"its leader lives":               {stays, "", func(*note) {}, 1},
		"its leader has exited":          {leaves, "MARK", func(*note) {}, 1},
		"another process has the pid":    {stays, "OTHER", func(n *note) { n.Leader.Started += "0" }, 0},
		"another session had the number": {leaves, "OTHER", func(*note) {}, 0},
		"the node that started it lives": {stays, "MARK", func(n *note) { n.Node = identify(os.Getpid()) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell, dir := exec.Command("/bin/sh", "-c", given.line), t.TempDir()
			shell.Env, shell.SysProcAttr = append(os.Environ(), markVariable+"="+given.mark), &syscall.SysProcAttr{Setsid: true}
			input, err := shell.StdinPipe()
			if err := errors.Join(err, shell.Start()); err != nil {
				t.Fatal(err)
			}
			leader := shell.Process.Pid
			defer func() {
				KillSession(leader)
				_ = shell.Wait()
			}()
			left := note{Leader: identify(leader)}
			given.edit(&left)
			eventually(t, "the child runs", func() bool { return len(sessionOf(leader)) == 2 })
			_ = input.Close()
			eventually(t, "the shell has done as told", func() bool {
				members := sessionOf(leader)
				return given.line == stays || len(members) == 1 && len(environmentOf(members[0].pid)) > 0
			})
			text, _ := json.Marshal(left)
			notes := filepath.Join(dir, runningDir)
			if err := errors.Join(os.Mkdir(notes, 0o700), os.WriteFile(filepath.Join(notes, "MARK"), text, 0o600),
				os.WriteFile(filepath.Join(notes, "CUT"), text[:9], 0o600)); err != nil {
				t.Fatal(err)
			}
			ended, err := EndLeftovers(dir)
			if alive := len(sessionOf(leader)) > 0; err != nil || ended != given.ended || alive != (given.ended == 0) {
				t.Errorf("ended %d (%v), and alive is %v", ended, err, alive)
			}
		})
	}
}
