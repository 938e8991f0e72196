package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed starter.yaml
var starter string

// WriteStarter writes a short commented config, unless there is a file at path already.
func WriteStarter(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Half a file would be taken for the owner's own at the next start.
	draft, err := os.CreateTemp(filepath.Dir(path), ".pippa-*.yaml")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	// The hourly job gets the coming minute, so that a newcomer soon sees a run.
	minute := time.Now().Add(time.Minute + 3*time.Second).Minute()
	_, err = draft.WriteString(strings.Replace(starter, "MINUTE", strconv.Itoa(minute), 1))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
