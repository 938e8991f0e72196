package guard

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestATimeoutIsToldFromACancellation(t *testing.T) {
	t.Parallel()
	short, release := WithTimeout(t.Context(), time.Millisecond)
	defer release()
	long, cancel := WithTimeout(t.Context(), time.Hour)
	cancel()
	<-short.Done()
	if !errors.Is(short.Err(), context.DeadlineExceeded) || !errors.Is(long.Err(), context.Canceled) {
		t.Errorf("got %v and %v", short.Err(), long.Err())
	}
}
