package messages

// NoticeKind says what a notice is.
type NoticeKind string

// The kinds of notice.
const (
	// NoticeResult is a job's own notification.
	NoticeResult NoticeKind = "result"
	// NoticeReminder is a remind job's notification or line. It ignores quiet hours.
	NoticeReminder NoticeKind = "reminder"
	// NoticeLine is a Master Chief line, pushed.
	NoticeLine NoticeKind = "line"
	// NoticeAnswer is the end of a turn, going back through its doorway. It ignores quiet hours.
	NoticeAnswer NoticeKind = "answer"
	// NoticeApproval asks about a tool call, through its turn's doorway. It ignores quiet hours.
	NoticeApproval NoticeKind = "approval"
	// NoticeMention is the daily mention of jobs' open items.
	NoticeMention NoticeKind = "mention"
	// NoticeTest tries a channel out. It does not pass through the outbox.
	NoticeTest NoticeKind = "test"
)

// Notice is a message for the owner, as handed to the courier.
type Notice struct {
	Channel Channel    `json:"channel"`
	Kind    NoticeKind `json:"kind"`
	// Name is the job's or report's name.
	Name string `json:"name,omitempty"`
	// Body is Markdown, except in an approval, where it is the exact call.
	Body    string `json:"body"`
	Status  Status `json:"status,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Text, if set, is the exact words. A channel shows it as plain text, in place of Body.
	Text string `json:"text,omitempty"`
	// Reminder marks a message of another kind that is about a reminder.
	Reminder bool `json:"reminder,omitempty"`
	// Plain marks a Body that is not Markdown, such as a command's output.
	Plain bool `json:"plain,omitempty"`
	// Link is a path on the node.
	Link string `json:"link,omitempty"`
	Job  JobID  `json:"job_id,omitempty"`
	Run  RunID  `json:"run_id,omitempty"`
	Turn TurnID `json:"turn_id,omitempty"`
	// Attention is the item or approval that the notice's buttons act on.
	Attention AttentionID `json:"attention_id,omitempty"`
	// Topic is that of the [Doorway] that the notice answers.
	Topic int64 `json:"topic,omitempty"`
	// Returned marks the message of an item that is back from a snooze.
	Returned bool `json:"returned,omitempty"`
}
