package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type opsCommands struct {
	Run        runCmd        `cmd:"" group:"Jobs" help:"Run a command for another scheduler, and report only its failure."`
	Status     statusCmd     `cmd:"" group:"Operate" help:"Show the node at a glance."`
	Doctor     doctorCmd     `cmd:"" group:"Operate" help:"Find what is wrong, and say what to do about it."`
	Check      checkCmd      `cmd:"" group:"Operate" help:"Check a config file, and show its jobs as understood."`
	Model      modelCmd      `cmd:"" group:"Operate" help:"Find out whether a model is good enough."`
	Backup     backupCmd     `cmd:"" group:"Operate" help:"Save the store, config, keys and workspace as a tar.gz."`
	Restore    restoreCmd    `cmd:"" group:"Operate" help:"Put a backup into an empty data directory."`
	Verify     verifyCmd     `cmd:"" group:"Operate" help:"Check the store of a node that is stopped."`
	Salvage    salvageCmd    `cmd:"" group:"Operate" help:"Copy what can be read of a damaged store into a new data directory."`
	Export     exportCmd     `cmd:"" group:"Operate" help:"Print every record as JSON Lines."`
	Forget     forgetCmd     `cmd:"" group:"Operate" help:"Remove a text, such as a pasted key, from every record and from the disk."`
	Service    serviceCmd    `cmd:"" group:"Operate" help:"Print or install a systemd or launchd unit."`
	Completion completionCmd `cmd:"" group:"Operate" help:"Print a completion script for bash, zsh or fish."`
	Version    versionCmd    `cmd:"" group:"Operate" help:"Print the version."`
}

// configFlag is for verbs that read the config when no node is running.
type configFlag struct {
	Config string `help:"The config file to read when no node runs (default: pippa.yaml in the data directory)." placeholder:"FILE" type:"path"`
}

func (a *app) configPath(given string) string {
	return cmp.Or(given, filepath.Join(a.data, node.ConfigFile))
}

func (a *app) loadConfig(given string) (*messages.Settings, []string, error) {
	settings, warnings, err := config.Load(a.configPath(given), config.Options{DataDir: a.data})
	if errors.Is(err, fs.ErrNotExist) && given == "" {
		err = fmt.Errorf("there is no %s; `pippa serve` writes one, or name yours with --config", a.configPath(""))
	}
	return settings, warnings, err
}

// isStopped reports whether a call failed because this data directory's node is not running.
func isStopped(err error) bool {
	return errors.Is(err, client.ErrNoNode) && os.Getenv("PIPPA_URL") == ""
}

func (a *app) storeDir() (string, error) {
	dir := filepath.Join(a.data, node.StoreDir)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no store in %s; give --data the node's data directory", a.data)
	}
	return dir, nil
}

// withStore holds the lock of a stopped node's store while it is read, once its files have passed their checksums.
func (a *app) withStore(read func(*persistence.Store) error) error {
	dir, err := a.storeDir()
	if err != nil {
		return err
	}
	return readStore(dir, func(store *persistence.Store) error {
		if err := store.CheckFiles(a.ctx, 0); err != nil {
			return err
		}
		return read(store)
	})
}

func readStore(dir string, read func(*persistence.Store) error) error {
	store, err := persistence.Open(dir, persistence.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	unreadable := store.Read(func() { err = read(store) })
	return errors.Join(err, unreadable, store.Close())
}

// download copies a route's answer.
func (a *app) download(out io.Writer, method, path string) error {
	running, err := a.client()
	if err != nil {
		return err
	}
	body, err := running.Open(a.ctx, method, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(out, body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the node stopped sending before the end; see its log, and try again")
	}
	return err
}

// openInput opens a file, or standard input for "-".
func (a *app) openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(path)
}
