package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

// Directories in the data directory.
const (
	StoreDir = "store"
	// DefaultWorkspace is the workspace unless the config names another.
	DefaultWorkspace = "workspace"
)

// containment reports whether path is dir or lies below it. Both are absolute.
type containment func(dir, path string) bool

func containsByName(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Contains reports whether path is dir or lies below it, seeing through symlinks
// and through a file system that ignores letter case.
func Contains(dir, path string) bool {
	if containsByName(resolve(dir), resolve(path)) {
		return true
	}
	outer, err := os.Stat(dir)
	if err != nil {
		return false
	}
	// A symlink that sits in dir can be replaced from there, wherever it points.
	for _, start := range []string{resolve(path), resolve(filepath.Dir(path))} {
		for at, last := start, ""; at != last; at, last = filepath.Dir(at), at {
			if inner, err := os.Stat(at); err == nil && os.SameFile(outer, inner) {
				return true
			}
		}
	}
	return false
}

// resolve follows the symlinks in as much of the path as exists.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return resolved
}

func (r *reader) absolute(at yamlfile.Node, base, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			r.Fail(at.Line, "%s starts with ~, and %v; write the full path", at.Key, err)
		}
		base, path = home, "."+path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		r.Fail(at.Line, "%s: %v", at.Key, err)
	}
	return path
}

// workspace refuses a folder from which a model's file tools could reach the node's own files.
func (r *reader) workspace(v yamlfile.Node, dataDir string, contains containment) string {
	dataDir = r.absolute(v, "", dataDir)
	file := r.absolute(v, "", r.File)
	workspace := filepath.Join(dataDir, DefaultWorkspace)
	if given := r.Scalar(v); given != "" {
		if strings.HasPrefix(given, "$") {
			r.Fail(v.Line, "workspace does not expand variables; write the full path, or start it with ~/")
		}
		workspace = r.absolute(v, filepath.Dir(file), given)
	}
	store := filepath.Join(dataDir, StoreDir)
	for _, private := range []string{filepath.Join(dataDir, "owner.key"), filepath.Join(dataDir, "coop.key"), store, file} {
		if contains(workspace, private) {
			r.Fail(v.Line, "the workspace %s contains %s, which tools must not reach; give workspace a folder of its own", workspace, private)
		}
	}
	if contains(store, workspace) {
		r.Fail(v.Line, "the workspace %s is inside the store; give workspace a folder of its own", workspace)
	}
	return workspace
}

func (r *reader) queues(section yamlfile.Node, settings *messages.Settings) {
	for _, entry := range r.Entries(section) {
		queue := messages.Queue{Name: entry.Key}
		r.Read(entry, yamlfile.Fields{"url": r.URL(&queue.URL), "dir": yamlfile.Text(r.Decoder, &queue.Dir)})
		if (queue.URL == "") == (queue.Dir == "") {
			r.Fail(entry.Line, "the queue %q needs either url or dir", entry.Key)
		}
		if queue.Dir != "" {
			queue.Dir = r.absolute(entry.Entry("dir"), settings.Workspace, queue.Dir)
		}
		settings.Queues[entry.Key] = queue
	}
}
