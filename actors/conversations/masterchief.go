package conversations

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// masterChief is the owner's conversation. Beyond running turns, it is the only
// writer of attention items (attention*.go) and of report logs (reportdoor.go).
type masterChief struct {
	*conversation
	// cancelTimer is set while an item waits for a time.
	cancelTimer messages.Cancel
	// closingAll counts the requests to acknowledge everything that are under way.
	closingAll int
}

func (m *masterChief) Start() {
	m.conversation.Start()
	m.applySettings()
	m.setTimer()
}

func (m *masterChief) Receive(message any) {
	switch message := message.(type) {
	case *messages.PostReport:
		m.postReport(message)
	case *messages.AnswerNeed:
		m.answer(message)
	case *messages.Acknowledge:
		m.acknowledge(message)
	case *messages.AcknowledgeAll:
		m.acknowledgeAll(message)
	case *messages.Snooze:
		m.snooze(message)
	case *messages.Reopen:
		m.reopen(message)
	case *messages.TellMasterChief:
		b := m.Batch()
		m.Take(b, message.Handover)
		m.Commit(b)
		message.Answer(struct{}{})
	case messages.SettingsChanged:
		m.applySettings()
	case idleCheck:
		// Stopping would end the timer.
		if m.cancelTimer == nil && m.closingAll == 0 {
			m.conversation.Receive(message)
		}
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
