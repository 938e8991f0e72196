package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

type coopShowCmd struct {
	Item messages.ItemID `arg:""`
}

var deliveryWords = map[messages.EnvelopeState]string{
	messages.EnvelopeQueued:  "Sent to its worker, who has not fetched it yet",
	messages.EnvelopeFetched: "Fetched by its worker, who has not started yet",
	messages.EnvelopeExpired: "Sent to its worker, who did not fetch it in time",
}

func (c *coopShowCmd) Run(a *app) error {
	item, err := a.coop().Item(a.ctx, c.Item)
	if err != nil {
		return err
	}
	return a.show(item, func() {
		a.printf("%s: %s\n%s, %s, revision %d\n", item.ID, item.Title, item.Kind, item.State, item.Revision)
		if hold := item.Binding; hold != nil {
			a.printf("Held by %s (session %s), attempt %d\n", hold.Worker, item.Session, hold.Generation)
			if hold.Unread != nil {
				a.printf("Unread by its worker: %s\n", wordlist.Commas(hold.UnreadReplies()))
			}
		}
		if item.Priority.Unusual() != "" {
			a.printf("Priority %s\n", item.Priority)
		}
		if envelope := item.Envelope; envelope != nil && deliveryWords[envelope.State] != "" {
			a.printf("%s\n", deliveryWords[envelope.State])
		}
		if !item.State.Ended() {
			a.printf("Waits for %s\n", waitOf(item))
		}
		a.printProject(item)
		if item.Body != "" {
			a.printf("\n%s\n", strings.TrimSpace(item.Body))
		}
		a.printf("\n")
		for _, entry := range historyOf(item) {
			a.printf("%s  %s\n", a.when(entry.at), strings.ReplaceAll(strings.TrimSpace(entry.text), "\n", "\n    "))
		}
	})
}

func holderOf(item messages.ItemDetail) messages.Sender {
	switch {
	case item.Binding != nil:
		return item.Binding.Worker
	case item.Take != nil:
		return item.Take.Worker
	default:
		return "-"
	}
}

func waitOf(item messages.ItemDetail) string {
	switch owed := item.Obligation; {
	case item.State.Ended():
		return "-"
	case owed != nil && !owed.Cause.Reviewable():
		return engineWaitOf(item)
	case item.Hindrance == messages.Stranded:
		return "you: it needs " + item.WaitsFor.String()
	case owed != nil && owed.Parked:
		return fmt.Sprintf("you (%s)", owed.Cause)
	case item.Binding != nil && item.Binding.Unread != nil:
		return "its worker to read " + wordlist.Commas(item.Binding.UnreadReplies())
	case item.Hindrance == messages.AwaitsNeeds:
		return item.WaitsFor.String()
	case item.Ready() && item.Project != "":
		return "a worker of " + string(item.Project)
	case item.Ready():
		return "a worker"
	case owed == nil:
		return "you"
	case owed.Cause == messages.CauseSilence && owed.DueAt.After(time.Now()):
		return "its worker"
	default:
		return fmt.Sprintf("a review (%s)", owed.Cause)
	}
}

type historyEntry struct {
	at   time.Time
	text string
}

// historyOf leaves out heartbeats that a later report has overtaken.
func historyOf(item messages.ItemDetail) []historyEntry {
	var entries []historyEntry
	for _, reply := range item.Replies {
		entries = append(entries, historyEntry{reply.At, fmt.Sprintf("%s replied (%s): %s", reply.Author, reply.ID, reply.Text)})
	}
	for i, report := range item.Reports {
		if report.Kind != messages.WorkProgress || i == len(item.Reports)-1 {
			entries = append(entries, historyEntry{report.At, fmt.Sprintf("%s reported %s (%s): %s", report.Worker, report.Kind, report.ID, report.Text)})
		}
	}
	for _, event := range item.Events {
		if event.Action != messages.DeedReply && event.Action != messages.DeedReport {
			entries = append(entries, historyEntry{event.At, describeEvent(event)})
		}
	}
	slices.SortStableFunc(entries, func(a, b historyEntry) int { return a.at.Compare(b.at) })
	return entries
}

func describeEvent(event messages.CoopEvent) string {
	text := fmt.Sprintf("%s: %s", event.Actor, event.Action)
	if event.Reason != "" {
		text += " (" + event.Reason + ")"
	}
	if evidence := event.Evidence; evidence != nil {
		text += fmt.Sprintf("\nevidence in %s: %q", evidence.Source, evidence.Quote)
		for _, checked := range evidence.Checked {
			text += fmt.Sprintf("\nchecked %s %s: %s", checked.Kind, checked.Ref, checked.Result)
		}
	}
	return text
}
