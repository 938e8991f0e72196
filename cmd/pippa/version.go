package main

import (
	"github.com/pippa-runtime/pippa/internal/ops/version"
	"github.com/pippa-runtime/pippa/persistence"
)

type versionCmd struct{}

func (c *versionCmd) Run(a *app) error {
	build := struct {
		version.Build
		StoreFormat int `json:"store_format"`
	}{version.Current(), persistence.CurrentFormat}
	return a.show(build, func() {
		a.printf("pippa %s (%s, %s, store format %d)\n", build.Version, build.Go, build.Platform, build.StoreFormat)
	})
}
