package messages

import "time"

// RemovedJob is the state of a job that has left the file, kept in case it comes back.
type RemovedJob struct {
	Record JobRecord `json:"record"`
	At     time.Time `json:"at"`
}
