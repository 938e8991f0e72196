package main

import (
	"net/http"

	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/persistence"
)

type exportCmd struct{}

func (c *exportCmd) Run(a *app) error {
	err := a.download(a.stdout, http.MethodGet, "/v1/export")
	if isStopped(err) {
		return a.withStore(func(store *persistence.Store) error { return backup.Export(a.stdout, store) })
	}
	return err
}
