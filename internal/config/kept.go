package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/durable"
	"github.com/pippa-runtime/pippa/messages"
)

// What outlasts an edit of the config is kept in plain files, which can be read when the store cannot.
const (
	// DefaultFile is the config's name in the data directory.
	DefaultFile     = "pippa.yaml"
	secretNamesFile = "secret-names.txt"
)

// LastGoodPath is where a node keeps the last version of a config file that it ran on. Both paths are absolute.
func LastGoodPath(dataDir, path string) string {
	if path == filepath.Join(dataDir, DefaultFile) {
		return filepath.Join(dataDir, "pippa.last-good.yaml")
	}
	return filepath.Join(dataDir, "pippa.last-good."+messages.Digest(path)[:8]+".yaml")
}

// CopyTo makes the file at path the same as this one.
func (f File) CopyTo(path string) error { return replace(path, f.Saved) }

// SecretNames lists the variables that any config of this data directory has named as secrets.
func SecretNames(dataDir string) ([]string, error) {
	path := filepath.Join(dataDir, secretNamesFile)
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell which variables are secret: %w", err)
	}
	text, err := textfile.Decode(path, saved)
	return strings.Fields(text), err
}

// KeepSecretNames replaces what [SecretNames] lists.
func KeepSecretNames(dataDir string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	return replace(filepath.Join(dataDir, secretNamesFile), []byte(strings.Join(names, "\n")+"\n"))
}

// replace never leaves half a file, which would be taken for the whole at the next start.
func replace(path string, content []byte) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
		return nil
	}
	return durable.Replace(path, content, 0o600)
}
