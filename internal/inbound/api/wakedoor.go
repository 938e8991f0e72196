package api

import (
	"context"
	"net/http"
	"net/netip"
	"strings"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/messages"
)

func (s *server) wakeRoutes() {
	service := roles{messages.RoleCoop}
	register(s, "POST /v1/coop/wakes", "The wake door, for the ChiefRunner", service, s.submitWake)
	route(s, "GET /v1/coop/wakes/{id}", "Whether the door took a wake, and how it ended", service, s.wakeStatus)
}

func (s *server) submitWake(ctx context.Context, in *struct{ Body messages.WakeRequest }) (*answer[messages.Wake], error) {
	wake, err := kit.Request(ctx, s, messages.Ledger, messages.WakeCall{Request: in.Body}.ForLedger())
	return &answer[messages.Wake]{http.StatusAccepted, wake}, err
}

type wakePath struct {
	ID messages.ReviewID `path:"id"`
}

func (s *server) wakeStatus(ctx context.Context, in *wakePath) (messages.Wake, error) {
	call := messages.WakeCall{Request: messages.WakeRequest{Run: in.ID}, StatusOnly: true}
	return kit.Request(ctx, s, messages.Ledger, call.ForLedger())
}

// fromThisMachine is false for a loopback peer that says it is a proxy.
func fromThisMachine(r *http.Request) bool {
	for name := range r.Header {
		if name == "Via" || strings.Contains(name, "Forwarded") || strings.HasSuffix(name, "-Ip") {
			return false
		}
	}
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().Unmap().IsLoopback()
}
