package conversations

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// masterChief is the owner's conversation. Beyond running turns, it is the only
// writer of attention items (attention.go) and of report logs (reportdoor.go).
type masterChief struct{ *conversation }

func (m *masterChief) Receive(message any) {
	switch message := message.(type) {
	case *messages.PostReport:
		m.postReport(message)
	case *messages.AnswerNeed:
		m.answer(message)
	case *messages.Acknowledge:
		m.acknowledge(message)
	default:
		m.conversation.Receive(message)
	}
}

func (m *masterChief) Take(b *persistence.Batch, handover messages.Handover) {
	switch {
	case handover.Report != nil:
		m.takeReport(b, *handover.Report)
	case handover.Answered != nil:
		m.closeAnswered(b, *handover.Answered)
	case handover.Recovery != nil:
		m.takeRecovery(b, *handover.Recovery)
	default:
		m.conversation.Take(b, handover)
	}
}
