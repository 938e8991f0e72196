package api

import (
	"context"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Timezone is the zone in which the owner reads times.
type Timezone struct {
	Name          string `json:"name,omitempty" doc:"Missing when it is the zone of the node's machine"`
	Abbreviation  string `json:"abbreviation"`
	OffsetSeconds int    `json:"offset_seconds" doc:"East of UTC, at present"`
}

func (s *server) timezoneRoutes() {
	route(s, "GET /v1/timezone", "Read the owner's time zone", roles{messages.RoleOwner, messages.RoleWorker}, s.timezone)
}

func (s *server) timezone(context.Context, *struct{}) (Timezone, error) {
	var shown Timezone
	zone := s.Settings().Zone
	if zone != time.Local {
		shown.Name = zone.String()
	}
	shown.Abbreviation, shown.OffsetSeconds = s.Clock.Now().In(zone).Zone()
	return shown, nil
}
