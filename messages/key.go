package messages

import "time"

// KeyRole is what a key may do.
type KeyRole string

// The roles. The owner's key and Coop's service key are files in the data directory.
const (
	RoleOwner   KeyRole = "owner"
	RoleApp     KeyRole = "app"
	RoleWorker  KeyRole = "worker"
	RoleMetrics KeyRole = "metrics"
	RoleCoop    KeyRole = "coop"
)

// Caller is who a request comes from, as its key says.
type Caller struct {
	Name           Sender  `json:"name"`
	Role           KeyRole `json:"role"`
	SpeaksForOwner bool    `json:"speaks_for_owner"`
}

// Key is a stored key. Only the secret's hash is kept.
type Key struct {
	Caller
	Hash      string    `json:"hash"`
	CreatedAt time.Time `json:"created_at"`
}
