package node

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// configPollInterval is the main cost of an idle node.
	configPollInterval = time.Second
	configSettleTime   = 250 * time.Millisecond
)

// configFile is the result of the last attempt to load the config.
type configFile struct {
	path   string
	loaded fileStamp

	mu       sync.Mutex
	warnings []string
	rejected error
}

// fileStamp changes when a file does. It is zero for one that is missing.
type fileStamp struct{ modified, size int64 }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.ModTime().UnixNano(), info.Size()}
}

// ConfigPath is the config file in use.
func (n *Node) ConfigPath() string { return n.config.path }

// configState returns the warnings about the config in use, and why the file's newest edit is not in use, if it is not.
func (n *Node) configState() (warnings []string, rejected error) {
	n.config.mu.Lock()
	defer n.config.mu.Unlock()
	return n.config.warnings, n.config.rejected
}

func (n *Node) firstSettings() (settings *messages.Settings, err error) {
	n.config.path, err = filepath.Abs(cmp.Or(n.options.Config, filepath.Join(n.options.DataDir, ConfigFile)))
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(n.config.path); n.options.Config == "" && errors.Is(err, fs.ErrNotExist) {
		if err := config.WriteStarter(n.config.path); err != nil {
			return nil, err
		}
	}
	return n.load()
}

func (n *Node) load() (*messages.Settings, error) {
	n.config.loaded = stampOf(n.config.path)
	settings, warnings, err := config.Load(n.config.path, config.Options{
		DataDir: n.options.DataDir, Model: n.options.Model, Listen: n.options.Listen,
	})
	if err == nil {
		err = os.MkdirAll(settings.Workspace, 0o700)
	}
	n.config.mu.Lock()
	defer n.config.mu.Unlock()
	n.config.rejected = err
	if err != nil {
		return nil, err
	}
	n.config.warnings = warnings
	for _, warning := range warnings {
		n.log.Warn(warning)
	}
	return settings, nil
}

func (n *Node) useSettings(settings *messages.Settings) {
	settings.BaseURL = cmp.Or(settings.BaseURL, n.ownURL)
	n.settings.Store(settings)
}

// watchConfig waits for a changed file to stay the same for one poll, because an
// editor's half-written file would read as a config with fewer jobs.
func (n *Node) watchConfig(ctx context.Context) {
	poll := time.NewTimer(configPollInterval)
	defer poll.Stop()
	previous := n.config.loaded
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		}
		current := stampOf(n.config.path)
		if current != n.config.loaded && current == previous {
			n.reload()
		}
		previous = current
		if current == n.config.loaded {
			poll.Reset(configPollInterval)
		} else {
			poll.Reset(configSettleTime)
		}
	}
}

func (n *Node) reload() {
	settings, err := n.load()
	if err != nil {
		n.log.Error("the edited config was not loaded, and the old one stays in use", "error", err)
		return
	}
	if running := n.settings.Load().Listen; settings.Listen != running {
		n.log.Warn("listen changes at the next start", "listening", running)
		settings.Listen = running
	}
	n.useSettings(settings)
	n.Reconfigure()
	for _, refresh := range n.reloaded {
		refresh()
	}
	n.log.Info("the config was reloaded", "jobs", len(settings.Jobs))
}
