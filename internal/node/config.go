package node

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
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

// loadedConfig is a file that has passed its checks.
type loadedConfig struct {
	file     config.File
	settings *messages.Settings
}

func (n *Node) firstConfig() (loaded loadedConfig, replaced replacement, err error) {
	n.config.path, err = filepath.Abs(cmp.Or(n.options.Config, filepath.Join(n.options.DataDir, ConfigFile)))
	if err != nil {
		return loaded, replaced, err
	}
	replaced, err = n.replaceMissingConfig()
	if err != nil {
		return loaded, replaced, err
	}
	loaded, err = n.load()
	return loaded, replaced, err
}

func (n *Node) readConfig() (loadedConfig, []string, error) {
	file, err := config.Read(n.config.path)
	if err != nil {
		return loadedConfig{}, nil, err
	}
	settings, warnings, err := file.Settings(config.Options{DataDir: n.options.DataDir, Model: n.options.Model, Listen: n.options.Listen})
	if err != nil {
		return loadedConfig{}, nil, err
	}
	// A secret stays in the node's environment when its name leaves the file.
	secrets, err := config.SecretNames(n.options.DataDir)
	if running := n.settings.Load(); running != nil {
		secrets = append(secrets, running.SecretEnv...)
		settings.FileSecrets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(settings.FileSecrets, running.FileSecrets))))
	}
	settings.SecretEnv = slices.Compact(slices.Sorted(slices.Values(append(secrets, settings.SecretEnv...))))
	return loadedConfig{file, settings}, warnings, cmp.Or(err, os.MkdirAll(settings.Workspace, 0o700))
}

func (n *Node) load() (loadedConfig, error) {
	n.config.loaded = stampOf(n.config.path)
	loaded, warnings, err := n.readConfig()
	n.config.mu.Lock()
	defer n.config.mu.Unlock()
	n.config.rejected = err
	if err != nil {
		return loadedConfig{}, err
	}
	n.config.warnings = warnings
	for _, warning := range warnings {
		n.log.Warn(warning)
	}
	return loaded, nil
}

func (n *Node) useSettings(settings *messages.Settings) {
	settings.BaseURL = cmp.Or(settings.BaseURL, n.ownURL)
	n.storeSettings(*settings)
}

// watchConfig waits for a changed file to stay the same for one poll, because an
// editor's half-written file would read as a config with fewer jobs.
func (n *Node) watchConfig(ctx context.Context) {
	_, refusal := n.configState()
	n.listRefusedEdit(refusal)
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

// listRefusedEdit keeps the config in "Needs you" for as long as its newest edit is refused.
func (n *Node) listRefusedEdit(refusal error) {
	news := messages.Recovery{Source: messages.ConfigSource, Closure: messages.ClosedMended}.Handover()
	if refusal != nil {
		news = messages.Report{
			Source: messages.ConfigSource, Name: "Config", Status: messages.Failed, Key: "refused", Link: "/", NoRow: true,
			Summary: "Your edit was refused, and the config from before it stays in use: " + refusal.Error(),
		}.Handover()
	}
	n.Send(messages.Conversations, &messages.TellMasterChief{Handover: news})
}

func (n *Node) reload() {
	loaded, err := n.load()
	n.listRefusedEdit(err)
	if err != nil {
		n.log.Error("the edited config was not loaded, and the old one stays in use", "error", err)
		return
	}
	settings := loaded.settings
	if running := n.settings.Load().Listen; settings.Listen != running {
		n.log.Warn("listen changes at the next start", "listening", running)
		settings.Listen = running
	}
	n.keepConfig(loaded, notReplaced)
	n.useSettings(settings)
	n.Reconfigure()
	for _, refresh := range n.reloaded {
		refresh()
	}
	// No table holds the settings, but subscribers that show them must read again.
	n.Hub.Publish(messages.Event{Commit: &messages.Commit{Changes: []messages.Change{{Table: "settings"}}}})
	n.log.Info("the config was reloaded", "jobs", len(settings.Jobs))
}
