// Package delivery decides which message of the outbox goes next, what an
// attempt's result means for it, and when the owner hears of a broken channel.
package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	firstBackoff = 2 * time.Second
	maxBackoff   = 5 * time.Minute
	// maxRetryAfter keeps one absurd answer from silencing a channel for good.
	maxRetryAfter = 24 * time.Hour
	// maxFaults is how many faults a message may have before it stops holding up the rest.
	maxFaults    = 5
	previewRunes = 120
)

// New returns the record of a notice that has just arrived.
func New(id messages.DeliveryID, nonce string, notice messages.Notice, now time.Time) messages.Delivery {
	preview := strings.Join(strings.Fields(fmt.Sprintf("%.*s", previewRunes, notice.Body)), " ")
	notice.Body = ""
	return messages.Delivery{
		ID: id, State: messages.DeliveryWaiting, Notice: notice, Preview: preview, Nonce: nonce, QueuedAt: now,
	}
}

// Begin marks an attempt as under way.
func Begin(d messages.Delivery) messages.Delivery {
	d.State = messages.DeliverySending
	d.Attempts++
	return d
}

// Interrupted is the result of an attempt that a stop or a crash cut short.
func Interrupted() messages.SendResult {
	return messages.SendResult{Outcome: messages.SendUncertain, Error: "the node stopped while it was being sent"}
}

// ApplyResult returns the message as an attempt leaves it.
func ApplyResult(d messages.Delivery, result messages.SendResult, now time.Time) messages.Delivery {
	d.Parts = cmp.Or(result.Parts, d.Parts)
	if result.Outcome == messages.SendSent {
		return partSent(d, result.Ref, now)
	}
	d.Failures++
	d.Error = result.Error
	switch result.Outcome {
	case messages.SendRetry:
		d.Faults++
	case messages.SendUncertain:
		d.Uncertain++
	case messages.SendSent, messages.SendRefused, messages.SendUnreachable:
	}
	if result.Outcome == messages.SendRefused || d.Uncertain >= messages.MaxUncertainSends {
		return GiveUp(d, now)
	}
	d.State = unsentState(d, messages.DeliveryWaiting)
	return d
}

func partSent(d messages.Delivery, ref string, now time.Time) messages.Delivery {
	d = Reset(d)
	d.PartsSent++
	d.Parts = max(d.Parts, d.PartsSent)
	if ref != "" {
		d.Refs = append(slices.Clip(d.Refs), ref)
	}
	if d.PartsSent == d.Parts {
		d.State, d.EndedAt = messages.DeliverySent, now
	}
	return d
}

// GiveUp ends a message that was not sent.
func GiveUp(d messages.Delivery, now time.Time) messages.Delivery {
	d.State, d.EndedAt = unsentState(d, messages.DeliveryUndeliverable), now
	return d
}

// unsentState keeps a part that may have arrived from being shown as one that has not.
func unsentState(d messages.Delivery, otherwise messages.DeliveryState) messages.DeliveryState {
	if d.Uncertain > 0 {
		return messages.DeliveryUncertain
	}
	return otherwise
}

// Reset clears a message's failures, so that its next part is tried afresh.
func Reset(d messages.Delivery) messages.Delivery {
	d.State, d.EndedAt = messages.DeliveryWaiting, time.Time{}
	d.Failures, d.Faults, d.Uncertain, d.Error = 0, 0, 0, ""
	return d
}

// KeepsFailing reports whether a message has failed so often that it may itself be the cause.
func KeepsFailing(d messages.Delivery) bool { return d.Faults >= maxFaults }

// Backoff is the wait after so many failures in a row.
func Backoff(failures int) time.Duration {
	wait := firstBackoff
	for ; failures > 1 && wait < maxBackoff; failures-- {
		wait *= 2
	}
	return min(wait, maxBackoff)
}

// Hold is how long a result keeps every attempt off its channel.
func Hold(result messages.SendResult) time.Duration { return min(result.RetryAfter, maxRetryAfter) }
