package check

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// jobsGot runs as the scheduler answers, so the books hold exactly the commit that the answer follows.
func (c *Checker) jobsGot(request, answer any) bool {
	switch sent := request.(type) {
	case *messages.CreateJob:
		return c.jobCreated(sent, answer.(messages.JobRecord))
	case *messages.EditJob:
		stored := c.jobs[sent.ID].Job
		wanted := messages.Job{Name: stored.Name, Paused: stored.Paused, ChiefReport: stored.ChiefReport, Retries: stored.Retries, Hook: stored.Hook}
		return reflect.DeepEqual(stored, answer.(messages.JobRecord).Job) && (json.Unmarshal(sent.Patch, &wanted) != nil ||
			strings.TrimSpace(wanted.Name) == stored.Name && wanted.Paused == stored.Paused && wanted.ChiefReport == stored.ChiefReport &&
				wanted.Retries == stored.Retries && wanted.Hook == stored.Hook)
	case *messages.RemoveJob:
		kept := c.memories[sent.ID]
		return answer.(messages.JobRecord).Home == messages.InStore && (kept == nil || kept.record.Home == messages.InFile)
	case *messages.DeliverHook:
		return c.hasAddress(sent.Job, sent.Token) && c.deliveredOnce(sent, answer.(messages.HookAccepted))
	case *messages.SendPing:
		return c.hasAddress(sent.Job, sent.Token)
	case *messages.RotateToken:
		return c.hasAddress(sent.ID, answer.(messages.JobRecord).Token)
	case *messages.RunJob:
		started := c.runs[answer.(messages.Run).ID]
		// A reminder may be told, which ends its run, before the answer is given.
		return started != nil && started.Job == sent.ID && started.Manual && (started.State == answer.(messages.Run).State || !started.State.Live())
	case *messages.CancelRun:
		cancelled, upsets := c.runs[sent.ID], c.upsets
		c.within(0, func() bool { return !cancelled.State.Live() || c.upsets != upsets }, "%s goes on, though it was cancelled", sent.ID)
		return answer.(messages.Run).State.Live() || !c.awaitsRetry(sent.ID)
	}
	return true
}

func (c *Checker) jobCreated(sent *messages.CreateJob, answer messages.JobRecord) bool {
	kept := c.memories[answer.Job.ID]
	if kept == nil || kept.record.Home != messages.InStore || kept.record.Request != sent.Request || !reflect.DeepEqual(kept.record.Job, answer.Job) {
		return false
	}
	// A repeat is answered with the job as it is by now.
	same := func(given, stored string) bool {
		return strings.TrimSpace(strings.ReplaceAll(given, "\r\n", "\n")) == stored
	}
	return sent.Request != "" || same(sent.Job.Command, answer.Job.Command) && same(sent.Job.Prompt, answer.Job.Prompt) && same(sent.Job.Remind, answer.Job.Remind)
}

// deliveredOnce wants an id that the job has lately taken to be answered as a repeat, whatever its body.
func (c *Checker) deliveredOnce(sent *messages.DeliverHook, answer messages.HookAccepted) bool {
	const surelyRemembered = 29 * 24 * time.Hour
	taken := c.memories[sent.Job].deliveries
	for _, id := range sent.IDs {
		if first, repeat := taken[id]; repeat && c.kernel.Now().Sub(first.At) < surelyRemembered {
			return answer.Repeated && answer.ID == first.Trigger
		}
		taken[id] = messages.SeenDelivery{Trigger: answer.ID, At: c.kernel.Now()}
	}
	return true
}

// Rotating notes that the owner asks for a new address, and returns what to call with the answer.
func (c *Checker) Rotating(id messages.JobID) (answered func(messages.JobRecord)) {
	c.rotated[id] = true
	var old messages.Token
	if kept := c.memories[id]; kept != nil {
		old = kept.record.Token
	}
	return func(record messages.JobRecord) {
		if record.Token == old {
			c.Fail(AddressHolds, "%s was given a new address, and has its old one", id)
		}
	}
}

func (c *Checker) hasAddress(id messages.JobID, token messages.Token) bool {
	kept := c.memories[id]
	return kept != nil && !kept.away && token != "" && kept.record.Token == token
}

// awaitsRetry reports whether the run is to be tried again, by a try that has no run yet.
func (c *Checker) awaitsRetry(id messages.RunID) bool {
	return slices.ContainsFunc(c.stillOwed, func(owed *owedRun) bool {
		return owed.RetryOf == id && !slices.ContainsFunc(c.liveRuns, func(live *run) bool { return live.TriggerID == owed.TriggerID })
	})
}
