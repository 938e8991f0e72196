package guard_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
)

func TestWhatAPanicSaidGoesOnlyToTheLog(t *testing.T) {
	var log strings.Builder
	err := guard.Call(slog.New(slog.NewTextHandler(&log, nil)), "the tool", func() { panic("token=secret") })
	if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(log.String(), "token=secret") {
		t.Errorf("the error is %v, and the log has %s", err, &log)
	}
}

func TestATaskStartsAgainAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quiet, starts := slog.New(slog.DiscardHandler), 0
		guard.Task(t.Context(), quiet, "a task", func(context.Context) {
			starts++
			if starts < 3 {
				panic("oops")
			}
		})
		if starts != 3 {
			t.Errorf("a task that mends itself started %d times", starts)
		}

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		guard.Task(ctx, quiet, "a task", func(context.Context) {
			starts++
			panic("oops")
		})
		if starts < 60 || starts > 80 {
			t.Errorf("a task that always panics started %d times in an hour", starts)
		}
	})
}
