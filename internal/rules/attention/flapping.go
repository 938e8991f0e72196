package attention

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// A source is flapping once its item has cleared and come back flapLimit
	// times within flapWindow, and until it has been good for that long.
	flapLimit  = 3
	flapWindow = 6 * time.Hour

	flappingPrefix = "It is flapping, so this stays open until it has been good for 6 hours: "
)

// CanFlap reports whether the source fails and recovers with nobody's doing: a job, an app or a model.
func CanFlap(source messages.Source) bool {
	_, ofApp := source.Sender()
	_, ofModel := source.Model()
	return ofApp || ofModel || strings.HasPrefix(string(source), "job:")
}

func stillFlapping(flaps messages.Flaps, now time.Time) bool {
	return flaps.Flapping && (flaps.GoodSince.IsZero() || now.Sub(flaps.GoodSince) < flapWindow)
}

// AfterFailure is a source's record once it has failed.
func AfterFailure(flaps messages.Flaps, now time.Time) messages.Flaps {
	cameBackOften := len(flaps.Clears) == flapLimit && now.Sub(flaps.Clears[0]).Abs() <= flapWindow
	flaps.Flapping, flaps.GoodSince = stillFlapping(flaps, now) || cameBackOften, time.Time{}
	return flaps
}

// AfterRecovery is a source's record once it has been good. If it is flapping,
// the time is when its items clear unless it fails again; otherwise it is zero.
func AfterRecovery(flaps messages.Flaps, now time.Time) (messages.Flaps, time.Time) {
	if !stillFlapping(flaps, now) {
		flaps.Flapping, flaps.GoodSince = false, time.Time{}
		return flaps, time.Time{}
	}
	if flaps.GoodSince.IsZero() {
		flaps.GoodSince = now
	}
	return flaps, flaps.GoodSince.Add(flapWindow)
}

// AfterClearing is a source's record once a recovery has cleared an item.
func AfterClearing(flaps messages.Flaps, now time.Time) messages.Flaps {
	kept := flaps.Clears[max(len(flaps.Clears)+1-flapLimit, 0):]
	flaps.Clears = append(append([]time.Time{}, kept...), now)
	return flaps
}
