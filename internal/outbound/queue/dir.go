package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// readDir takes each file for a draft, and a digest of its content for its revision.
func readDir(ctx context.Context, dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	drafts := map[string]string{}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Hidden files and backups are left by editors and file managers, and are not drafts.
		if strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~") {
			continue
		}
		revision, err := digest(filepath.Join(dir, entry.Name()))
		if errors.Is(err, errNotAFile) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		// Snapshots are stored as JSON, which would change a name that is not UTF-8.
		drafts[strings.ToValidUTF8(entry.Name(), "\uFFFD")] = revision
		if len(drafts) > maxDrafts {
			return nil, errTooMany
		}
	}
	return drafts, nil
}

var errNotAFile = errors.New("not a regular file")

func digest(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errNotAFile
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)[:12]), nil
}
