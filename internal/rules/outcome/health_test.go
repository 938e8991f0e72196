package outcome_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

func TestAStoredScheduleThatCanNoLongerBeReadIsAWarning(t *testing.T) {
	job := messages.Job{ID: "old", Schedule: "daily", Timezone: "Atlantis/Capital", Command: "true", Notify: messages.NotifyChief}
	got := outcome.Warnings(job, &messages.Settings{Zone: time.UTC}, time.Time{})
	if len(got) != 1 || !strings.HasPrefix(got[0].Message, `timezone: "Atlantis/Capital" is not a time zone`) {
		t.Errorf("got %+v", got)
	}
}
