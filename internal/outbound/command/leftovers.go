package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

const (
	// runningDir, in the data directory, has a file for each command that is under way. None
	// is synced: it has to outlast the node, and whatever loses it also ends the command.
	runningDir = "running"
	// markVariable holds that file's name in the command's environment.
	markVariable = "PIPPA_COMMAND_ID"
)

// identity names one process for all time.
type identity struct {
	PID     int    `json:"pid"`
	Started string `json:"started"`
}

func identify(pid int) identity {
	found, _ := findProcess(pid)
	return identity{pid, found.started}
}

func (i identity) alive() bool { return i.Started != "" && identify(i.PID) == i }

// note is what such a file holds.
type note struct {
	Node   identity `json:"node"`
	Leader identity `json:"leader"`
}

func writeNote(path string, leader int) error {
	text, err := json.Marshal(note{identify(os.Getpid()), identify(leader)})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// EndLeftovers ends the commands that were under way when a node of this data
// directory died, and returns how many there were. The caller holds the store's lock.
func EndLeftovers(dataDir string) (ended int, err error) {
	dir := filepath.Join(dataDir, runningDir)
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	var ending sync.WaitGroup
	for _, file := range files {
		// The command of a note that was cut short never started.
		var left note
		text, unread := os.ReadFile(filepath.Join(dir, file.Name()))
		if unread == nil && json.Unmarshal(text, &left) == nil && left.isOrphaned(file.Name()) {
			ended++
			ending.Go(func() { endSession(left.Leader.PID) })
		}
	}
	ending.Wait()
	return ended, errors.Join(err, os.RemoveAll(dir))
}

// isOrphaned reports whether the session with the leader's number is still this command's, and has lost its node.
func (n note) isOrphaned(mark string) bool {
	switch {
	case n.Node.alive():
		// The directory is a copy of a running node's.
		return false
	case n.Leader.alive():
		return true
	default:
		// The number may since have gone to a session whose leader has also exited.
		entry := []byte(markVariable + "=" + mark + "\x00")
		return slices.ContainsFunc(sessionOf(n.Leader.PID), func(p process) bool { return bytes.Contains(environmentOf(p.pid), entry) })
	}
}
