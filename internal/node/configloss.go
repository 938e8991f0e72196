package node

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	configMissing messages.Source = "engine:config-missing"
	configEmpty   messages.Source = "engine:config-empty"
)

// replacement is what was written in place of a config file that was missing at the start.
type replacement int

const (
	notReplaced replacement = iota
	byLastGood
	byStarter
)

func (n *Node) lastGoodPath() string { return config.LastGoodPath(n.options.DataDir, n.config.path) }

// replaceMissingConfig leaves a file that --config names alone: its disk may only be unmounted.
func (n *Node) replaceMissingConfig() (replacement, error) {
	if _, err := os.Lstat(n.config.path); !errors.Is(err, fs.ErrNotExist) {
		return notReplaced, nil
	}
	lastGood, err := config.Read(n.lastGoodPath())
	switch {
	case n.options.Config != "" && err == nil:
		return notReplaced, fmt.Errorf("%s is missing; its last good version is kept as %s", n.config.path, lastGood.Path)
	case n.options.Config != "":
		return notReplaced, nil
	case errors.Is(err, fs.ErrNotExist):
		return byStarter, config.WriteStarter(n.config.path)
	case err != nil:
		return notReplaced, err
	default:
		n.log.Warn("the config was missing, so its last good version is put back", "config", n.config.path)
		return byLastGood, lastGood.CopyTo(n.config.path)
	}
}

// keepConfig saves what must outlast the next edit, and tells the owner of a file that was
// lost or emptied. It runs with the store's lock held, before the scheduler sees the settings.
func (n *Node) keepConfig(loaded loadedConfig, replaced replacement) {
	empty := len(loaded.settings.Jobs) == 0 && loaded.file.IsEmpty()
	err := config.KeepSecretNames(n.options.DataDir, loaded.settings.SecretEnv)
	if !empty {
		err = errors.Join(err, loaded.file.CopyTo(n.lastGoodPath()))
	}
	if err != nil {
		n.log.Error("the config or the names of its secrets could not be kept", "error", err)
	}
	b := n.store.Batch()
	err = persistence.Catch(func() { tellOfLoss(b, empty, replaced) })
	if err == nil {
		err = n.commit(b)
	}
	if err != nil {
		n.log.Error("the owner could not be told about the config", "error", err)
	}
}

func tellOfLoss(b *persistence.Batch, empty bool, replaced replacement) {
	tell := func(source messages.Source, summary string) {
		b.Hand(messages.Report{
			Source: source, Name: "Config", Status: messages.Blocked, Summary: summary, Link: "/jobs", Push: true,
		}.Handover())
	}
	const canReturn = "The jobs that it listed have stopped, and keep their state for a week."
	switch {
	case replaced == byLastGood:
		tell(configMissing, "pippa.yaml was missing, so its last good version was put back and nothing was dropped. To start afresh, empty the file.")
	case replaced == byStarter && hasFileJobs(b):
		tell(configMissing, "pippa.yaml was missing and no copy had been kept, so a starter was written. "+canReturn)
	case empty && hasFileJobs(b):
		tell(configEmpty, "The config file is empty. "+canReturn+" pippa check --last-good prints what it held.")
	}
	if !empty && persistence.OpenAttentionBySource.Count(b, persistence.Under(configEmpty)) > 0 {
		b.Hand(messages.Recovery{Source: configEmpty}.Handover())
	}
}

func hasFileJobs(r persistence.Reader) bool {
	for record := range persistence.Jobs.Scan(r, persistence.Range{}) {
		if record.Home == messages.InFile {
			return true
		}
	}
	return false
}
