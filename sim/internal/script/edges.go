package script

import (
	"github.com/pippa-runtime/pippa/internal/rules/alertmanager"
	"github.com/pippa-runtime/pippa/messages"
)

// The ids that a [Request] gives for what the node names at random: the call that last asked for approval, and the first lasting approval.
const (
	TheApproval messages.AttentionID = "approval"
	TheGrant    messages.GrantID     = "grant"
)

// ForEdges are the requests that an edge answers itself, or turns into another.
type ForEdges struct {
	Alerts *Alerts
	// ChannelWorks is a channel's test that got through.
	ChannelWorks *messages.ChannelWorks
	// Metrics reads those whose names start so.
	Metrics *string
}

// Alerts is what Alertmanager posts under an app's key.
type Alerts struct {
	App messages.Sender
	alertmanager.Notification
}
