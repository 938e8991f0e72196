package forget

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/durable"
	"github.com/pippa-runtime/pippa/persistence"
)

// maxReadBytes is how much of a file is looked through.
const maxReadBytes = 8 << 20

func fileHas(path string, text Text) bool {
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxReadBytes))
	return text.in(string(content))
}

// otherFiles lists the owner's own files that have the text, of those that can be read.
func (p Places) otherFiles(text Text) (found []string) {
	for _, root := range []string{p.DataDir, p.Workspace, p.Config} {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			// So that a link to a folder is followed.
			root += string(filepath.Separator)
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, path == p.memory():
			case entry.IsDir() && (path == p.store() || path == persistence.Format1Copy(p.store()) || strings.HasPrefix(entry.Name(), ".pippa-")):
				return fs.SkipDir
			case fileHas(path, text):
				found = append(found, path)
			}
			return nil
		})
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func removeFromFile(path string, text Text) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return replaceFile(path, text.removeFrom(string(content)))
}

// replaceFile replaces a file whole, or the one that it links to.
func replaceFile(path, content string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return durable.Replace(path, []byte(content), info.Mode().Perm())
}
