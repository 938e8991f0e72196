// Package admission decides what may enter a conversation, and where it runs.
package admission

import (
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Admit turns a payload at the Ask door into a turn. An automated ask runs in
// the app's own conversation, and any other in Master Chief, as the owner.
func Admit(caller messages.Caller, ask messages.Ask) (messages.TurnSpec, error) {
	source := string(caller.Name)
	if ask.Source != "" && !strings.EqualFold(strings.TrimSpace(ask.Source), source) {
		return messages.TurnSpec{}, messages.Forbidden.Errorf("this key's source is %s; leave source out, or use the other app's key", source)
	}
	spec := messages.TurnSpec{Sender: caller.Name, Text: ask.Text}
	if ask.ID != "" {
		spec.ID = caller.Name.Scope(ask.ID)
	}
	if ask.Automated {
		spec.Origin, spec.Conversation = messages.FromAsk, ask.Conversation
		return spec, checkOwnConversation(source, ask.Conversation)
	}
	if !caller.SpeaksForOwner {
		return spec, messages.Forbidden.Errorf("this key cannot speak for the owner; for the app's own job, set "+
			`"automated": true and a conversation such as "%s:daily"`, source)
	}
	if ask.Conversation != "" && !ask.Conversation.Valid() {
		return spec, invalidID(ask.Conversation)
	}
	spec.Origin, spec.Conversation = messages.FromOwner, messages.Master
	spec.Doorway = &messages.Doorway{Source: source, Conversation: ask.Conversation}
	return spec, nil
}

func checkOwnConversation(source string, id messages.ConversationID) error {
	rest, own := strings.CutPrefix(string(id), source+":")
	switch {
	case id == messages.Master:
		return messages.Conflict.Errorf("an automated ask cannot run in Master Chief; name a conversation such as "+
			`"%s:daily", and post what needs the owner to /v1/reports`, source)
	case !own || rest == "":
		return messages.Invalid.Errorf(`an automated ask needs a conversation of the app's own, such as "%s:daily"`, source)
	default:
		return nil
	}
}

// CheckTurn refuses a turn that no conversation could run.
func CheckTurn(spec messages.TurnSpec) error {
	switch {
	case !spec.Conversation.Valid():
		return invalidID(spec.Conversation)
	case spec.Conversation.Kind() == messages.KindReportLog:
		return messages.Invalid.Errorf("%s keeps reports and takes no turns; name another conversation", spec.Conversation)
	case strings.TrimSpace(spec.Text) == "" && spec.Attachments == nil:
		return messages.Invalid.Errorf("text is empty; say something")
	default:
		return nil
	}
}

// CheckOutcome refuses a payload at the report door that could not make a useful line.
func CheckOutcome(outcome messages.Outcome) error {
	switch {
	case strings.TrimSpace(outcome.Name) == "":
		return messages.Invalid.Errorf("name is empty; say what the report is from")
	case !outcome.Status.Claimable():
		return messages.Invalid.Errorf("status %.40q is not one of approval_required, failed, blocked, question, "+
			"success, noop, skipped and empty", outcome.Status)
	case outcome.Status.Actionable() && strings.TrimSpace(outcome.Summary) == "":
		return messages.Invalid.Errorf("summary is empty; a %s report must say what the owner should know", outcome.Status)
	default:
		return nil
	}
}

func invalidID(id messages.ConversationID) error {
	return messages.Invalid.Errorf("%.60q is not a conversation's id: use up to %d of a-z, 0-9 and : . _ -", id, messages.MaxIDBytes)
}
