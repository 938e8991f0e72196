package world

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// throughEdges does an edge's part of a request, and returns what is left for the actors.
func (w *World) throughEdges(r script.Request) *script.Request {
	switch {
	case r.Alerts != nil:
		r.PostReport = &messages.PostReport{Sender: r.Alerts.App, Outcome: r.Alerts.Outcome()}
	case r.ChannelWorks != nil:
		w.node.Tell(messages.Courier, *r.ChannelWorks)
	case r.Metrics != nil:
		w.node.Scrape(*r.Metrics)
	case r.Approve != nil && r.Approve.ID == script.TheApproval:
		r.Approve = &messages.Approve{ID: w.check.NewestApproval(), Always: r.Approve.Always}
	case r.Acknowledge != nil && r.Acknowledge.ID == script.TheApproval:
		r.Acknowledge = &messages.Acknowledge{ID: w.check.NewestApproval()}
	case r.Snooze != nil && r.Snooze.ID == script.TheApproval:
		r.Snooze = &messages.Snooze{ID: w.check.NewestApproval(), For: r.Snooze.For, Until: r.Snooze.Until}
	case r.RevokeGrant != nil && r.RevokeGrant.ID == script.TheGrant:
		w.look(func(store persistence.Reader) {
			if grant, found := persistence.First(persistence.Grants.Scan(store, persistence.Range{Limit: 1})); found {
				r.RevokeGrant = &messages.RevokeGrant{ID: grant.ID}
			}
		})
	}
	return &r
}
