package delivery

import (
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// A channel is broken once it has failed for brokenAfter, and either often
	// or for several whole messages. Time alone would count a laptop's sleep.
	brokenAfter    = 10 * time.Minute
	brokenFailures = 8
	brokenMessages = 3

	// MaxWait is how long a message waits for a broken channel. After that it
	// would be stale news, so the owner decides whether it still goes.
	MaxWait         = 3 * 24 * time.Hour
	maxWaitFailures = 20
)

// Failed adds a failed attempt to a channel's record. The message has the result applied already.
func Failed(
	health messages.ChannelHealth, d messages.Delivery, result messages.SendResult, now time.Time,
) messages.ChannelHealth {
	if health.Failures == 0 {
		health.FailingSince = now
	}
	health.Failures++
	if d.Ended() {
		health.GivenUp++
	}
	health.FailedAt, health.Error, health.RetryAfter = now, result.Error, messages.Duration(Hold(result))
	health.Broken = health.Broken || now.Sub(health.FailingSince) >= brokenAfter &&
		(health.Failures >= brokenFailures || health.GivenUp >= brokenMessages)
	return health
}

// HoldLeft is what remains of the wait that a channel last asked for.
func HoldLeft(health messages.ChannelHealth, now time.Time) time.Duration {
	return health.RetryAfter.Std() - max(now.Sub(health.FailedAt), 0)
}

// FailedTooLong reports whether the channel has been dead so long that its old messages are given up on.
func FailedTooLong(health messages.ChannelHealth, now time.Time) bool {
	return health.Failures >= maxWaitFailures && now.Sub(health.FailingSince) >= MaxWait
}

// BrokenReport is the one line for a broken channel. It is never pushed to that channel.
func BrokenReport(health messages.ChannelHealth, push messages.Channel) messages.Report {
	return messages.Report{
		Source: health.Channel.Source(), Name: "Channel " + string(health.Channel), Status: messages.Failed,
		Summary: "Messages are not getting through; pippa outbox lists them. " + health.Error,
		Key:     "broken", Link: "/", Push: push != "" && push != health.Channel,
	}
}

// UndeliveredSource is the source of the item that counts the messages that the channel was given up on for.
func UndeliveredSource(channel messages.Channel) messages.Source {
	return messages.Source("engine:undelivered:" + channel)
}

// UndeliveredReport lists a message that was given up on in "Needs you". It has no line, which might not get through either.
func UndeliveredReport(d messages.Delivery) messages.Report {
	return messages.Report{
		Source: UndeliveredSource(d.Notice.Channel), Name: "Undelivered by " + string(d.Notice.Channel), Status: messages.Failed,
		Summary: "A message was not delivered; pippa outbox lists it, to retry or drop. " + d.Error,
		Key:     "undelivered", Link: "/", NoRow: true,
	}
}
