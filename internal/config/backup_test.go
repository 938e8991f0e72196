package config

import (
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func TestTheBackupSection(t *testing.T) {
	read := func(text string) (*messages.Settings, error) {
		settings, _, err := parse("/srv/data/pippa.yaml", []byte(text), Options{DataDir: "/srv/data"}, containsByName)
		return settings, err
	}
	want := messages.BackupSettings{Dir: "/srv/saved", Schedule: "0 3 * * *", Keep: 7}
	if settings, err := read("backup: {dir: ../saved}"); err != nil || *settings.Backup != want {
		t.Errorf("got %+v, %v", settings, err)
	}
	for text, want := range map[string]string{
		"backup: {keep: 3}":                                  "needs a dir",
		"backup: {dir: $HOME/saved}":                         "full path",
		"backup: {dir: saved}":                               "is inside /srv/data",
		"workspace: /w\nbackup: {dir: /w/saved}":             "is inside /w",
		"backup: {dir: /b, keep: 0}":                         "keep",
		"backup: {dir: /b, schedule: nightly}":               "the backup's schedule",
		"backup: {dir: /b, schedule: 'at 2030-01-01T03:00'}": "must repeat",
		"heartbeat_url: ping.example.net/hidden":             "heartbeat_url must be an address",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
