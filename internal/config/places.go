package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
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

func (r *reader) absolute(at value, base, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			r.fail(at, "%s starts with ~, and %v; write the full path", at.key, err)
		}
		base, path = home, "."+path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		r.fail(at, "%s: %v", at.key, err)
	}
	return path
}

// workspace refuses a folder from which a model's file tools could reach the node's own files.
func (r *reader) workspace(v value, dataDir string, contains containment) string {
	dataDir = r.absolute(v, "", dataDir)
	file := r.absolute(v, "", r.file)
	workspace := filepath.Join(dataDir, "workspace")
	if given := r.scalar(v); given != "" {
		if strings.HasPrefix(given, "$") {
			r.fail(v, "workspace does not expand variables; write the full path, or start it with ~/")
		}
		workspace = r.absolute(v, filepath.Dir(file), given)
	}
	store := filepath.Join(dataDir, "store")
	for _, private := range []string{filepath.Join(dataDir, "owner.key"), filepath.Join(dataDir, "coop.key"), store, file} {
		if contains(workspace, private) {
			r.fail(v, "the workspace %s contains %s, which tools must not reach; give workspace a folder of its own", workspace, private)
		}
	}
	if contains(store, workspace) {
		r.fail(v, "the workspace %s is inside the store; give workspace a folder of its own", workspace)
	}
	return workspace
}

func (r *reader) queues(section value, settings *messages.Settings) {
	for _, entry := range r.entries(section) {
		queue := messages.Queue{Name: entry.key}
		r.read(entry, fields{"url": r.url(&queue.URL), "dir": text(r, &queue.Dir)})
		if (queue.URL == "") == (queue.Dir == "") {
			r.fail(entry, "the queue %q needs either url or dir", entry.key)
		}
		if queue.Dir != "" {
			queue.Dir = r.absolute(entry.at("dir"), settings.Workspace, queue.Dir)
		}
		settings.Queues[entry.key] = queue
	}
}

func (r *reader) mcpServers(servers map[string]messages.MCPServer) setter {
	return func(section value) {
		for _, entry := range r.entries(section) {
			var server messages.MCPServer
			r.read(entry, fields{
				"command":   r.list(&server.Command, r.plain),
				"env":       r.list(&server.Env, r.secret),
				"url":       r.url(&server.URL),
				"token_env": r.secret(&server.TokenEnv),
			})
			if (len(server.Command) == 0 || server.Command[0] == "") == (server.URL == "") {
				r.fail(entry, "the MCP server %q needs either command or url", entry.key)
			}
			if server.URL != "" && len(server.Env) > 0 || server.URL == "" && server.TokenEnv != "" {
				r.fail(entry, "in the MCP server %q, env goes with command, and token_env with url", entry.key)
			}
			servers[entry.key] = server
		}
	}
}
