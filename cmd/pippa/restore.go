package main

import (
	"fmt"
	"path/filepath"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/ops/backup"
	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/persistence"
)

type restoreCmd struct {
	File string `arg:"" help:"The archive that pippa backup wrote; - reads standard input."`
}

type restoredBackup struct {
	DataDir  string   `json:"data_dir"`
	Warnings []string `json:"warnings"`
}

func (c *restoreCmd) Run(a *app) error {
	archive, err := a.openInput(c.File)
	if err != nil {
		return err
	}
	defer archive.Close()
	restored := restoredBackup{DataDir: a.data, Warnings: []string{}}
	// A store that opens is restored whatever verify finds: it may be the only copy left.
	err = backup.Restore(archive, a.data, func(storeDir string) error {
		return readStore(storeDir, func(store *persistence.Store) error {
			if damage, isDamage := persistence.Damage(store.CheckFiles(a.ctx, 0)); isDamage {
				restored.Warnings = append(restored.Warnings, "the store is damaged ("+damage+"); `pippa salvage NEW_DIR` copies what can be read")
				return nil
			}
			restored.Warnings = append(restored.Warnings, verify.Store(store)...)
			return nil
		})
	})
	if damage, isDamage := persistence.Damage(err); isDamage {
		return fmt.Errorf("%s was not restored: its store is damaged (%s); use another backup, "+
			"or unpack this one with tar and run `pippa --data UNPACKED salvage NEW_DIR`", c.File, damage)
	}
	if err != nil {
		return fmt.Errorf("%s was not restored: %w", c.File, err)
	}
	unpacked := filepath.Join(a.data, config.DefaultWorkspace)
	if settings, _, err := a.loadConfig(""); err != nil {
		restored.Warnings = append(restored.Warnings, err.Error())
	} else if settings.Workspace != unpacked {
		restored.Warnings = append(restored.Warnings, fmt.Sprintf(
			"the workspace's files are in %s, and the config names %s; move them there, or remove the workspace key", unpacked, settings.Workspace))
	}
	return a.show(restored, func() {
		for _, warning := range restored.Warnings {
			a.printf("Warning: %s\n", warning)
		}
		a.printf("Restored into %s. Start the node with `pippa serve --data %s`.\n", a.data, terminal.ShellWord(a.data))
	})
}
