package config

import (
	"path/filepath"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const maxKeptBackups = 10_000

// backup reads its section once the zone and the workspace are known.
func (r *reader) backup(section yamlfile.Node, settings *messages.Settings, dataDir string, contains containment) {
	if section.Shape == yamlfile.Null {
		return
	}
	backup := &messages.BackupSettings{Schedule: "0 3 * * *", Keep: 7}
	r.Read(section, yamlfile.Fields{
		"dir":      yamlfile.Text(r.Decoder, &backup.Dir),
		"schedule": yamlfile.Text(r.Decoder, &backup.Schedule),
		"keep":     yamlfile.Whole(r.Decoder, &backup.Keep, 1, maxKeptBackups),
	})
	slots, err := schedule.Parse(backup.Schedule, settings.Zone)
	if err != nil {
		r.Fail(section.Entry("schedule").Line, "the backup's schedule: %v", err)
	} else if _, once := slots.Once(); once {
		r.Fail(section.Entry("schedule").Line, "the backup's schedule must repeat; `pippa backup FILE` makes a single one")
	}
	dir := section.Entry("dir")
	if backup.Dir == "" || strings.HasPrefix(backup.Dir, "$") {
		r.Fail(dir.Line, "backup needs a dir to save in; write the full path, or start it with ~/")
	}
	backup.Dir = r.absolute(dir, filepath.Dir(r.absolute(dir, "", r.File)), backup.Dir)
	// There each backup would hold the last, and in the workspace a model could read its keys.
	for _, saved := range []string{settings.Workspace, r.absolute(dir, "", dataDir)} {
		if contains(saved, backup.Dir) {
			r.Fail(dir.Line, "%s is inside %s, which is being backed up; give a dir outside it", backup.Dir, saved)
		}
	}
	settings.Backup = backup
}
