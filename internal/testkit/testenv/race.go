package testenv

import (
	"runtime/debug"
	"slices"
	"testing"
)

// Race reports whether the test was built with the race detector, which makes a long simulation ten times as slow.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// SkipUnderRace is for a long simulation. That runs on one thread, so the race detector would only make it slow.
func SkipUnderRace(t *testing.T) {
	t.Helper()
	if Race() {
		t.Skip(".ci/run runs this without the race detector")
	}
}
