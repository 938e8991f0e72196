package script

import "github.com/pippa-runtime/pippa/messages"

// Hook is one delivery to a job's hook_url. Its sender tries again, under the same id, until the node answers.
type Hook struct {
	Job messages.JobID
	// ID and Body are made up if they are missing.
	ID, Body string
}

// Ping is one call of a job's ping_url. Like cron's curl, its sender does not try again.
type Ping struct {
	Job messages.JobID
	// Signal is success if it is missing.
	Signal messages.PingSignal
	// Exit is the status at the end of the address, as in /1. Any but 0 is a failure.
	Exit int
	Body string
}
