package messages

import "time"

// BackupSettings is the backup section.
type BackupSettings struct {
	// Dir is an absolute path.
	Dir      string
	Schedule string
	Keep     int
}

// UpkeepTask is something that the node does for its own sake.
type UpkeepTask string

// The tasks.
const (
	UpkeepBackup     UpkeepTask = "backup"
	UpkeepStoreCheck UpkeepTask = "store_check"
	UpkeepHeartbeat  UpkeepTask = "heartbeat"
)

// Upkeep is how a task last went.
type Upkeep struct {
	Task        UpkeepTask `json:"task" enum:"backup,store_check,heartbeat"`
	TriedAt     time.Time  `json:"tried_at,omitzero"`
	SucceededAt time.Time  `json:"succeeded_at,omitzero"`
	Error       string     `json:"error,omitempty" doc:"Why the last try failed"`
	ToldAt      time.Time  `json:"told_at,omitzero" doc:"When that failure went to Master Chief"`
	Dir         string     `json:"dir,omitempty" doc:"Where the last backup was to go"`
}
