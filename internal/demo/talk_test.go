package demo

import (
	"testing"
	"time"
)

func TestTheScriptReadsCommonWaysToSayWhen(t *testing.T) {
	now := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"stretch every 30 seconds":   "every 30s",
		"stretch every hour":         "every 1h",
		"stretch every day at 15:00": "0 15 * * *",
		"at 3:05pm to stretch":       "5 15 * * *",
		"stretch every morning":      "0 9 * * *",
		"in 2 minutes to stretch.":   "at 2027-03-01T09:02:00Z",
		"stretch":                    "every 1m",
	} {
		if schedule, rest := readTiming(text, now); schedule != want || sentence(rest, "") != "Stretch" {
			t.Errorf("%q was read as %q and %q, want %q", text, schedule, rest, want)
		}
	}
}
