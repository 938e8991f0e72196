package attention

import (
	"fmt"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Why explains in plain words, a step a line, how an item reached the owner and how it ends.
func Why(item messages.Attention, zone *time.Location) string {
	at := func(instant time.Time) string { return instant.In(zone).Format("2006-01-02 15:04 MST") }
	steps := []string{fmt.Sprintf("It opened at %s, %s.", at(item.CreatedAt), howTold(item))}
	if holds := whatItHolds(item); holds != "" {
		steps = append(steps, holds)
	}
	if !item.ReturnedAt.IsZero() {
		steps = append(steps, fmt.Sprintf("It came back from a snooze, or was reopened, at %s.", at(item.ReturnedAt)))
	}
	if item.State == messages.AttentionSnoozed {
		steps = append(steps, fmt.Sprintf("You snoozed it until %s. A new cause brings it back sooner.", at(item.SnoozedUntil)))
	}
	switch {
	case !item.State.Live():
		steps = append(steps, fmt.Sprintf("It ended at %s: %s.", at(item.UpdatedAt), HowItEnded(item.Closure)))
	case item.Flapping && item.GoneAt.IsZero():
		steps = append(steps, "It is flapping, so it stays open until it has been good for six hours.")
	case item.Flapping:
		steps = append(steps, fmt.Sprintf("It is flapping, and is good for now. It ends at %s unless it fails again.", at(item.GoneAt)))
	case !item.GoneAt.IsZero():
		steps = append(steps, fmt.Sprintf("It ends by itself at %s.", at(item.GoneAt)))
	default:
		steps = append(steps, "It ends when "+whatEndsIt(item)+".")
	}
	return strings.Join(steps, "\n")
}

func howTold(item messages.Attention) string {
	switch {
	case item.HeldBack:
		return "in a storm of failures, so it has no line and sent no message"
	case item.Seq == 0:
		return "with no line: trouble of this kind is only listed, and mentioned once a day"
	case item.Channel == "":
		return "with one line in Master Chief and no message to a channel"
	default:
		return "with one line in Master Chief and a message for " + string(item.Channel)
	}
}

func whatItHolds(item messages.Attention) string {
	switch {
	case item.Source == messages.StormSource:
		return fmt.Sprintf("It counts the failures that opened their items with no line of their own: %d.", item.Count)
	case len(item.Overflow) > 0:
		return "Its source already had five items open, so the rest share this one."
	case item.Shared:
		return "The jobs that fail for want of this model share it."
	case item.Count > 1:
		return fmt.Sprintf("It has come up %d times. The repeats folded into it, with no new line.", item.Count)
	default:
		return ""
	}
}

func whatEndsIt(item messages.Attention) string {
	_, ofApp := item.Source.Sender()
	_, ofCoop := item.Source.CoopItem()
	switch {
	case item.Standalone:
		return "you acknowledge it"
	case item.Source == messages.StormSource:
		return "all that it held back has ended"
	case len(item.Overflow) > 0:
		return "each of its entries has ended"
	case item.Shared:
		return "the model answers again, or each of its jobs has had a good run"
	case ofCoop:
		return "you reply to the Coop item, edit it or decide on it, or it ends"
	case ofApp && item.Status.Failure():
		return "a good report comes under the same name"
	case ofApp:
		return "you acknowledge it"
	case item.Source != item.Job.Source():
		return "its cause is mended"
	case item.Status.Failure():
		return "the job has a good run"
	default:
		return "you answer or acknowledge it"
	}
}
