package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

// The files that go into the system prompt, and how much of each.
const (
	personaFile     = "persona.md"
	memoryFile      = "memory.md"
	maxPersonaBytes = 8 << 10
	maxMemoryBytes  = 16 << 10
)

// Briefing returns the persona, the memory, the skills and the MCP tools. It reads a file only if it has changed.
func (t *Toolbox) Briefing() messages.Briefing {
	files := workspace(t.settings().Workspace)
	persona, _ := t.persona.current(files)
	memory, _ := t.memory.current(files)
	// This is read before the tools, so that a server which connects in between is not missing from both.
	starting := t.servers.Starting()
	return messages.Briefing{Persona: persona, Memory: memory, Skills: t.skillList(), MCPTools: t.servers.Tools(), Starting: starting}
}

// Starting names the MCP servers that have neither connected nor failed yet.
func (t *Toolbox) Starting() []string { return t.servers.Starting() }

// Warnings says why the persona or the memory does not reach the model whole.
func (t *Toolbox) Warnings() []string {
	files := workspace(t.settings().Workspace)
	_, persona := t.persona.current(files)
	_, memory := t.memory.current(files)
	return slices.DeleteFunc([]string{persona, memory}, func(warning string) bool { return warning == "" })
}

// cachedFile is a workspace file that is read again only when it has changed.
type cachedFile struct {
	name  string
	limit int
	log   *slog.Logger

	mu      sync.Mutex
	seen    fs.FileInfo
	text    string
	warning string
}

func (f *cachedFile) current(files workspace) (text, warning string) {
	info, err := os.Stat(filepath.Join(string(files), f.name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", ""
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil && unchanged(f.seen, info) {
		return f.text, f.warning
	}
	text, warning = f.load(files)
	if warning != "" && warning != f.warning {
		f.log.Warn(warning)
	}
	f.seen, f.text, f.warning = info, text, warning
	return text, warning
}

func unchanged(was, is fs.FileInfo) bool {
	return was != nil && os.SameFile(was, is) && was.ModTime().Equal(is.ModTime()) &&
		was.Size() == is.Size() && was.Mode() == is.Mode()
}

func (f *cachedFile) load(files workspace) (text, warning string) {
	err := files.with(f.name, func(root *os.Root, name string) (err error) {
		// The limit is on the text, which CRLF line ends can double on disk.
		text, _, err = readText(root, name, 3*f.limit)
		return err
	})
	if err != nil {
		return "", fmt.Sprintf("%v; the model is not given it", err)
	}
	text = strings.TrimSpace(text)
	if len(text) <= f.limit {
		return text, ""
	}
	return strings.ToValidUTF8(text[:f.limit], "") + fmt.Sprintf("\n[… cut: read %s for the rest]", f.name),
		fmt.Sprintf("%s is over %d KiB, and the model is given only that much; shorten it", f.name, f.limit>>10)
}
