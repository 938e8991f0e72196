package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/persistence"
)

type backupCmd struct {
	File string `arg:"" type:"path" help:"The archive to write; - is standard output. It holds the keys, so keep it private."`
	configFlag
}

type savedBackup struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

func (c *backupCmd) Run(a *app) error {
	status, err := call[api.Status](a, http.MethodGet, "/v1/status", nil)
	if isStopped(err) {
		return a.withStore(func(*persistence.Store) error { return c.fromDisk(a) })
	}
	if err != nil {
		return err
	}
	return c.save(a, status.Workspace, func(out io.Writer) error { return a.download(out, http.MethodPost, "/v1/backup") })
}

func (c *backupCmd) fromDisk(a *app) error {
	source := backup.Source{DataDir: a.data, Config: a.configPath(c.Config), Workspace: filepath.Join(a.data, config.DefaultWorkspace)}
	if settings, _, err := a.loadConfig(c.Config); err == nil {
		source.Workspace = settings.Workspace
	} else {
		a.notef("pippa: the workspace is taken to be %s: %v\n", source.Workspace, err)
	}
	return c.save(a, source.Workspace, func(out io.Writer) error { return backup.Write(out, source) })
}

func (c *backupCmd) save(a *app, workspace string, write func(io.Writer) error) error {
	if c.File == "-" {
		return backup.Stream(a.stdout, write)
	}
	// There it would end up in the next backup, and in the workspace a model could read its keys.
	for _, saved := range []string{workspace, a.data} {
		if config.Contains(saved, c.File) {
			return fmt.Errorf("%s is inside %s, which is being backed up; give a path outside it", c.File, saved)
		}
	}
	size, err := backup.Save(c.File, write)
	if err != nil {
		return err
	}
	return a.show(savedBackup{c.File, size}, func() { a.printf("Saved %s (%s).\n", c.File, doctor.Size(uint64(size))) })
}
