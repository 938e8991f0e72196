package messages

// Action is something that a Coop decision can do.
type Action string

// The ten actions.
const (
	ActionDefer    Action = "defer"
	ActionEscalate Action = "escalate"
	ActionPark     Action = "park"
	ActionClose    Action = "close"
	ActionRelease  Action = "release"
	ActionAbandon  Action = "abandon"
	ActionAdopt    Action = "adopt"
	ActionAssign   Action = "assign"
	ActionRetire   Action = "retire"
	ActionResend   Action = "resend"
)

// AllActions is the Coop chief's full authority.
func AllActions() []Action {
	return []Action{
		ActionDefer, ActionEscalate, ActionPark, ActionClose, ActionRelease,
		ActionAbandon, ActionAdopt, ActionAssign, ActionRetire, ActionResend,
	}
}
