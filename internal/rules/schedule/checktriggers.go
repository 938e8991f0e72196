package schedule

import (
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/address"
	"github.com/pippa-runtime/pippa/internal/rules/envname"
	"github.com/pippa-runtime/pippa/messages"
)

func checkTriggers(job messages.Job) error {
	switch {
	case job.HookSecretEnv != "" && !envname.Valid(job.HookSecretEnv):
		return refuse("hook_secret_env", "it "+envname.Advice)
	case job.HookSecretEnv != "" && !job.Hook:
		return refuse("hook_secret_env", "it goes with hook: true")
	case job.After != "" && job.After == job.ID:
		return refuse("after", "a job cannot run after itself, which would be a cycle")
	case job.Watch != "" && job.Schedule == "":
		return refuse("schedule", "it is missing; a watch needs one, to say when to look")
	case job.Retries > messages.MaxRetries:
		return refuse("retries", "it is over the limit of %d", messages.MaxRetries)
	case job.Grace != nil && !job.Expect:
		return refuse("grace", "it goes with expect: true")
	case job.Expect && (job.Hook || job.After != "" || job.Watch != "" || job.Precheck != "" || job.Queue != "" || job.Retries > 0):
		return refuse("expect", "such a job runs nothing, so it takes no hook, after, watch, precheck, queue or retries")
	case job.Expect && inLowerCase(job.Schedule) == (atStart{}).String():
		return refuse("schedule", "@reboot is when this node starts, which says nothing of when a ping is due; give the schedule of the work")
	case address.Is(job.Watch):
		return checkWatchedAddress(job.Watch)
	}
	return nil
}

func checkWatchedAddress(watch string) error {
	if len(strings.Fields(watch)) > 1 {
		return refuse("watch", "an address stands alone; to filter its text, write a command, as in curl -fsS URL | grep WORD")
	}
	if _, err := address.Parse(watch); err != nil {
		return refuse("watch", "%v", err)
	}
	return nil
}

// CheckAfter returns a [*FieldError] if the job follows one that is not there, or
// itself by way of others. Lookup gives another job's `after`, and whether there is such a job.
func CheckAfter(job messages.Job, lookup func(messages.JobID) (messages.JobID, bool)) error {
	if _, found := lookup(job.After); job.After != "" && !found {
		return refuse("after", "there is no job %.100q to follow", job.After)
	}
	path := []string{string(job.ID)}
	// The bound ends a walk that has run into a cycle of other jobs.
	for id := job.After; id != "" && len(path) <= messages.MaxJobs; id, _ = lookup(id) {
		path = append(path, string(id))
		if id == job.ID {
			return refuse("after", "it would make a cycle: %.300s", strings.Join(path, " after "))
		}
	}
	return nil
}

// IsInterval reports whether the slots are a fixed time apart, counted from the anchor.
func (s Schedule) IsInterval() bool {
	_, is := s.slots.(interval)
	return is
}
