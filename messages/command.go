package messages

import "strings"

// MaxOutputBytes is how much of a command's output is kept: its head and its tail.
const MaxOutputBytes = 1 << 20

// Command is a shell command to run in the workspace, in a session of its
// own. Cancelling the call ends the session.
type Command struct {
	Line     string
	Job      JobID
	Run      RunID
	Precheck bool
	// Answers is the JSON for the file that PIPPA_ANSWERS names; empty means none.
	Answers string
	// Watch marks a job's watch, whose standard output is compared and whose standard error tells a fault from an answer.
	Watch bool
	// Fetch marks a watch whose line is an address. The text there stands for its output.
	Fetch bool
	// Input is its standard input.
	Input string
	// Secrets is the job's secrets, with spaces between them so that commands can be compared.
	Secrets string
}

// NoSecrets is the entry of a job's secrets that stands for an empty list.
const NoSecrets = "none"

// SecretNames lists the only secrets that the command gets. If it is empty, there is no such limit.
func (c Command) SecretNames() []string { return strings.Fields(c.Secrets) }

// Printed is a piece of a running command's output.
type Printed struct {
	Text       string `json:"text" doc:"What follows the pieces before it"`
	Unfinished string `json:"unfinished" doc:"The line that is being written, which the next piece replaces"`
	Ended      bool   `json:"ended"`
}

// CommandResult is how a command ended. Its text is valid UTF-8, with no terminal escapes and no secrets.
type CommandResult struct {
	Stdout string
	// StdoutCut means that Stdout is not all that was printed.
	StdoutCut bool
	Stderr    string
	// Failure is empty for exit status 0. Otherwise it says what happened,
	// such as "exit status 2", and names the PATH when a program was not found.
	Failure string
	// Output is both streams in their order, as a terminal would show them.
	Output string
	// Finished means that it ended by itself, even if the call was cancelled before that was seen.
	Finished bool
}

// Snapshot is the pending drafts of a queue: each one's revision by its id.
type Snapshot struct {
	Drafts map[string]string `json:"drafts"`
	// Error says why the queue could not be read; Drafts then means nothing.
	Error string `json:"error,omitempty"`
	// Expired is how many drafts were dropped with the run's output.
	Expired int `json:"expired_drafts,omitempty"`
}

// Size is how many drafts the queue held.
func (s Snapshot) Size() int { return len(s.Drafts) + s.Expired }
