package messages

import "strings"

// ConversationID names a conversation.
type ConversationID string

// The conversations that the engine itself keeps.
const (
	Master    ConversationID = "master"
	CoopChief ConversationID = "coop:chief:main"
)

const (
	jobPrefix       = "cron:job:"
	reportLogSuffix = ":report-log"
)

// MaxIDBytes bounds every id that a caller may choose.
const MaxIDBytes = 200

// Valid reports whether the id matches [a-z0-9:._-]+ and fits in a URL path.
func (id ConversationID) Valid() bool {
	return len(id) <= MaxIDBytes && strings.Trim(string(id), ".") != "" &&
		strings.Trim(string(id), "abcdefghijklmnopqrstuvwxyz0123456789:._-") == ""
}

// Job returns the job whose conversation this is.
func (id ConversationID) Job() (JobID, bool) {
	job, ok := strings.CutPrefix(string(id), jobPrefix)
	return JobID(job), ok
}

// Page is the path of the conversation's page.
func (id ConversationID) Page() string { return "/c/" + string(id) }

// ConversationKind groups conversations into a bounded set.
type ConversationKind string

// The kinds of conversation.
const (
	KindMaster    ConversationKind = "master"
	KindJob       ConversationKind = "job"
	KindCoop      ConversationKind = "coop"
	KindReportLog ConversationKind = "report_log"
	KindOther     ConversationKind = "other"
)

// Kind classifies the conversation by its id.
func (id ConversationID) Kind() ConversationKind {
	switch {
	case id == Master:
		return KindMaster
	case strings.HasPrefix(string(id), "cron:"):
		return KindJob
	case strings.HasPrefix(string(id), "coop:"):
		return KindCoop
	case strings.HasSuffix(string(id), reportLogSuffix):
		return KindReportLog
	default:
		return KindOther
	}
}

// Seq is a row's number in its conversation, from 1 with no gaps.
type Seq uint64

// TurnID names a turn. An id that a caller chose is scoped by [Sender.Scope].
// The engine's own ids hold no colon, so no caller can take one.
type TurnID string

// JobID names a job.
type JobID string

// Conversation is where the job runs.
func (id JobID) Conversation() ConversationID { return ConversationID(jobPrefix + id) }

// RunID names one run of a job. A prompt run's turn has the same id.
type RunID string

// AttentionID names an entry of the "Needs you" list: an item or an approval.
type AttentionID string

// Sender is who sent a turn or report: the owner, the engine, or a key's name.
type Sender string

// The senders that are not keys.
const (
	Owner  Sender = "owner"
	Engine Sender = "engine"
)

// Scope prefixes an id that the sender chose with its name, so that senders' ids cannot collide.
func (s Sender) Scope(id string) TurnID { return TurnID(string(s) + ":" + id) }

// ReportLog is the conversation that keeps the sender's reports in full.
func (s Sender) ReportLog() ConversationID { return ConversationID(s + reportLogSuffix) }
