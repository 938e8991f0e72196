package testenv

import (
	"runtime/debug"
	"slices"
)

// Race reports whether the test was built with the race detector, which makes a long simulation ten times as slow.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
