package service

import (
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

// awkwardUnit runs a script that prints what it was given, from a folder whose name needs escaping.
func awkwardUnit(t *testing.T, manager Manager) Unit {
	t.Helper()
	t.Setenv("XDG_CONFIG_HOME", "")
	home := filepath.Join(t.TempDir(), "Sam & 100% $USER <x>")
	program := filepath.Join(home, "pippa")
	unit, err := For(manager, home, Node{Command: []string{program, "serve", `a "b" $c`}, Environment: []string{"PATH=/a b:/bin"}})
	err = errors.Join(err, unit.Install(false),
		os.WriteFile(program, []byte("#!/bin/sh\necho \"$1|$2\"\n"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	analyze := testenv.Program(t, "systemd-analyze")
	unit := awkwardUnit(t, Systemd)
	// It takes a unit's folder for a search path, so the file is checked from a plain one.
	unit.Path = filepath.Join(t.TempDir(), "pippa.service")
	if err := unit.Install(false); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(analyze, "verify", unit.Path).CombinedOutput()
	if err != nil || strings.Contains(string(output), "pippa") {
		t.Errorf("%v: %s\n%s", err, output, unit.Text)
	}
	for _, want := range []string{`Environment="PATH=/a b:/bin"`, `"a \"b\" $$c"`, "\nOOMPolicy=continue\n"} {
		if !strings.Contains(unit.Text, want) {
			t.Errorf("%s is missing from\n%s", want, unit.Text)
		}
	}
}

func TestTheLaunchdCommandRunsTheNodeWithNoShell(t *testing.T) {
	var list struct {
		Command   []string `xml:"dict>array>string"`
		Variables []string `xml:"dict>dict>string"`
	}
	if err := xml.Unmarshal([]byte(awkwardUnit(t, Launchd).Text), &list); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(list.Command[0], list.Command[1:]...).CombinedOutput()
	if string(output) != "serve|a \"b\" $c\n" || len(list.Command) != 3 || !slices.Equal(list.Variables, []string{"/a b:/bin"}) {
		t.Errorf("got %q, %v, with variables %q", output, err, list.Variables)
	}
}

func TestInstallKeepsAnotherUnit(t *testing.T) {
	unit := awkwardUnit(t, Systemd)
	again := unit.Install(false)
	unit.Text += "# changed\n"
	if kept, forced := unit.Install(false), unit.Install(true); again != nil || kept == nil || forced != nil {
		t.Errorf("the same unit: %v; another: %v; forced: %v", again, kept, forced)
	}
}
