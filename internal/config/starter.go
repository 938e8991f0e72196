package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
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
	// The hourly job gets the coming minute, so that a newcomer soon sees a run.
	minute := time.Now().Add(time.Minute + 3*time.Second).Minute()
	return replace(path, []byte(strings.Replace(starter, "MINUTE", strconv.Itoa(minute), 1)))
}
