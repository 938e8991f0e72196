// Package trigger decides what follows from hooks, watches, pings and other
// runs: whether a job is to run, on what input, and when it is late.
package trigger

import (
	"cmp"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// Retry returns the trigger for the next try of a judged run, if it is to have one. A new trigger has no id yet.
func Retry(job messages.Job, run messages.Run, now time.Time) (messages.Trigger, bool) {
	// A spent budget stays spent, and has one line for all jobs. A trigger that failed never ran.
	broke := run.Failure != "" && run.Failure != messages.FailCancelled && run.Failure != messages.FailBudget && run.Failure != messages.FailTrigger
	if !broke || job.Paused || run.Retry >= job.Retries {
		return messages.Trigger{}, false
	}
	next := messages.Trigger{Job: job.ID, RunCause: run.RunCause, At: now, NotBefore: now.Add(job.RetryPause().Std())}
	next.Trigger, next.Retry, next.RetryOf = cmp.Or(run.Trigger, messages.ByRetry), run.Retry+1, run.ID
	return next, true
}

// Due is when a waiting try is to be made by the job as it is now. An edit can bring it forward, and never puts it off.
// One that the job's retries no longer allow is made at once, so that someone is told if it breaks.
func Due(job messages.Job, retry messages.Trigger) time.Time {
	pause := job.RetryPause().Std()
	if retry.Retry > job.Retries {
		pause = 0
	}
	return retry.At.Add(min(pause, retry.NotBefore.Sub(retry.At)))
}

// Wait is how long a trigger has still to wait. A clock that has gone back past its last try does not prolong that.
func Wait(next messages.Trigger, now time.Time) time.Duration {
	if now.Before(next.At) || !now.Before(next.NotBefore) {
		return 0
	}
	return next.NotBefore.Sub(now)
}
