package main

import (
	"context"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
)

// zoneTimeout keeps a verb that needs no node from waiting for one that hangs.
const zoneTimeout = 3 * time.Second

// ownerZone is the node's zone or, with no node, that of the config file, or else this machine's.
func (a *app) ownerZone() *time.Location {
	if a.zone != nil {
		return a.zone
	}
	a.zone = time.Local
	if zone, err := a.nodeZone(); err == nil {
		a.zone = zone
	} else if settings, _, err := a.loadConfig(""); err == nil {
		a.zone = settings.Zone
	}
	return a.zone
}

func (a *app) nodeZone() (*time.Location, error) {
	node, err := a.client()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(a.ctx, zoneTimeout)
	defer cancel()
	zone, err := client.Do[api.Timezone](ctx, node, http.MethodGet, "/v1/timezone", nil)
	switch _, offsetHere := time.Now().Zone(); {
	case err != nil:
		return nil, err
	case zone.Name != "":
		return schedule.Zone(zone.Name)
	case zone.OffsetSeconds == offsetHere:
		return time.Local, nil
	default:
		return time.FixedZone(zone.Abbreviation, zone.OffsetSeconds), nil
	}
}

// when is a time on the owner's clock, to the minute.
func (a *app) when(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.In(a.ownerZone()).Format("2006-01-02 15:04 MST")
}

// instant is when, with the seconds.
func (a *app) instant(at time.Time) string {
	return at.In(a.ownerZone()).Format("2006-01-02 15:04:05 MST")
}

// slotTime also gives the time in the job's own zone, where its schedule can be recognised, if that reads differently.
func slotTime(at time.Time, owner, own *time.Location, layout string) string {
	shown, theirs := at.In(owner).Format(layout), at.In(own).Format(layout)
	if theirs != shown {
		shown += " (" + theirs + ")"
	}
	return shown
}
