package messages

import (
	"strconv"
	"strings"
)

// Entry names one entry of an overflow item, as need-7.3. Entry 0 is the item itself.
func (id AttentionID) Entry(number int) AttentionID {
	if number == 0 {
		return id
	}
	return id + "." + AttentionID(strconv.Itoa(number))
}

// Split undoes [AttentionID.Entry].
func (id AttentionID) Split() (item AttentionID, entry int) {
	before, after, _ := strings.Cut(string(id), ".")
	entry, err := strconv.Atoi(after)
	if err != nil || entry < 1 {
		return id, 0
	}
	return AttentionID(before), entry
}

// CoopItem returns the Coop item whose lines have this source.
func (s Source) CoopItem() (ItemID, bool) {
	id, ok := strings.CutPrefix(string(s), "coop:")
	return ItemID(id), ok
}

// Asked is what the owner answered, as it stood at that moment.
type Asked struct {
	ID     AttentionID `json:"id" doc:"The item, or one entry of an overflow item"`
	Status Status      `json:"status"`
	Text   string      `json:"text"`
	Run    RunID       `json:"run_id,omitempty"`
}

// Handover tells Master Chief that this has been answered.
func (a Asked) Handover() Handover { return Handover{Inbox: Master.Inbox(), Answered: &a} }

// AnswerFate is what becomes of an answer.
type AnswerFate string

// The fates of an answer.
const (
	AnswerAwaitsRun AnswerFate = "next_run"
	AnswerStartsRun AnswerFate = "runs_now"
	AnswerIsReply   AnswerFate = "reply"
	// AnswerIsKept is for a reminder or a removed job: it stays in the conversation, and no run reads it.
	AnswerIsKept AnswerFate = "kept"
)

// AnswerNeed asks [Conversations] to close an item, or one entry of it, and to pass
// the answer on to the job or Coop item that asked. Every doorway sends this.
type AnswerNeed struct {
	Reply[AnsweredNeed]
	Need AttentionID
	// ID, if set, makes a repeat harmless.
	ID      string
	Text    string
	Doorway *Doorway
	// Now runs the job without waiting for its next slot.
	Now bool
}

// AnsweredNeed is an item after an answer, and where that answer went.
type AnsweredNeed struct {
	Need
	Fate AnswerFate `json:"answer" doc:"next_run, runs_now, reply (on the Coop item) or kept (no run reads it)"`
}

// Handover addresses the note to its job's conversation.
func (n Note) Handover() Handover { return Handover{Inbox: n.Job.Conversation().Inbox(), Note: &n} }

// JobAnswered tells the scheduler that a job's conversation holds a new answer to one of its questions.
type JobAnswered struct {
	Job JobID `json:"job_id"`
	Seq Seq   `json:"seq"`
	Now bool  `json:"now,omitempty"`
}

// Handover addresses the news to the scheduler.
func (a JobAnswered) Handover() Handover {
	return Handover{Inbox: Inbox{To: Scheduler}, JobAnswered: &a}
}

// OwnerReply is the owner's answer to a Coop item's question, on its way to the ledger.
type OwnerReply struct {
	Item ItemID `json:"item_id"`
	Text string `json:"text"`
}

// Handover addresses the reply to the ledger.
func (r OwnerReply) Handover() Handover { return Handover{Inbox: Inbox{To: Ledger}, OwnerReply: &r} }

// AwaitHandovers is answered by [Ledger] or a job's conversation once it has
// taken the hand-overs that the asking actor committed earlier.
type AwaitHandovers struct {
	Reply[struct{}]
	Inbox Inbox
}
