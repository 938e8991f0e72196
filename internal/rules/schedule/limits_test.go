package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

func TestAPreviewRefusesWhatSavingWould(t *testing.T) {
	for text, want := range map[string]string{
		"in a jiffy":                            "is not a duration",
		strings.Repeat("0,", 500) + "0 9 * * *": "longer than 1000 bytes",
	} {
		if _, err := schedule.AsSaved(messages.Job{Schedule: text}, time.UTC, time.Time{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}
