package outcome_test

import (
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

func TestAJobIsFailingSinceTheFirstOfItsFailuresInARow(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2027, 3, 1, n, 0, 0, 0, time.UTC) }
	// This record was stored with no failing_since.
	record := messages.JobRecord{Worked: &messages.RunBrief{Status: messages.Failed, EndedAt: hour(0)}}
	for n, step := range []struct {
		status messages.Status
		gate   messages.GateReason
		since  time.Time
	}{
		{messages.Blocked, messages.GateOpen, hour(0)},
		{messages.Success, messages.GateQuiet, time.Time{}},
		{messages.Failed, messages.GateRetrying, time.Time{}},
		{messages.Failed, messages.GateOptedOut, hour(4)},
		{messages.Failed, messages.GateOpen, hour(4)},
	} {
		record = outcome.Remember(record, messages.Run{Status: step.status, Gate: step.gate, EndedAt: hour(n + 1), Receipt: &messages.Receipt{}})
		if got := outcome.FailingSince(record); !got.Equal(step.since) {
			t.Errorf("after run %d it is failing since %v, want %v", n+1, got, step.since)
		}
	}
}
