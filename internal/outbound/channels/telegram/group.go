package telegram

import (
	"fmt"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const (
	// partWait is how long a message that may go on waits for its next part.
	partWait = 1500 * time.Millisecond
	// maxPartGap is how far apart, in seconds, Telegram may have dated two parts of one paste.
	maxPartGap = 3
	// minPartUnits is the shortest part: clients cut a paste at a break in the second half of a message.
	minPartUnits = maxUnits/2 - 48
)

// firstGroup returns the leading updates that the owner sent as one: the parts of a long
// paste, an album, or forwarded messages and their comment. It is open if more of it may be on its way.
func (d *doorway) firstGroup(updates []gotgbot.Update) (group []gotgbot.Update, open bool) {
	for size := 1; ; size++ {
		group = updates[:size]
		last := group[size-1].Message
		// What was stored before a crash keeps the bounds that it had then.
		if !d.isForTheModel(last) || persistence.Turns.Has(d.store, messages.Owner.Scope(d.idOf(group))) {
			return group, false
		}
		if size == len(updates) {
			return group, mayGoOn(last) || last.MediaGroupId != ""
		}
		next := updates[size].Message
		if !d.isForTheModel(next) || !continues(last, next) || len(withFiles(updates[:size+1])) > messages.MaxAttachments {
			return group, false
		}
	}
}

func (d *doorway) isForTheModel(message *gotgbot.Message) bool {
	if message == nil || message.Chat.Id != d.chat() || saidIn(message) == "" && !hasFile(message) {
		return false
	}
	name, _ := command(message)
	return name == ""
}

func mayGoOn(message *gotgbot.Message) bool {
	return isForwarded(message) || units(message.Text) >= minPartUnits
}

func continues(last, next *gotgbot.Message) bool {
	together := next.GetSender().Id() == last.GetSender().Id() && topicOf(next) == topicOf(last) && next.Date-last.Date <= maxPartGap
	return together && (mayGoOn(last) || isForwarded(next)) || last.MediaGroupId != "" && next.MediaGroupId == last.MediaGroupId
}

// idOf is the same each time that a group comes, so that it is taken once.
func (d *doorway) idOf(group []gotgbot.Update) string {
	id := fmt.Sprintf("telegram-%d-%d", d.api.Id, group[0].UpdateId)
	if len(group) > 1 {
		id += fmt.Sprint("-", len(group))
	}
	return id
}
