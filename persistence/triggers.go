package persistence

import (
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// What the scheduler keeps for triggers.
var (
	// Triggers is keyed by job and id, which is oldest first.
	Triggers = newTable("trigger", byScheduler, func(t messages.Trigger) Key { return Key{t.Job, t.TriggerID} })
	// TriggerInputs is keyed by trigger. One with no input has no record.
	TriggerInputs = newTable("trigger_input", byScheduler, func(i messages.TriggerInput) Key { return Key{i.ID} })

	// SeenDeliveries is keyed by job and digest.
	SeenDeliveries = newTable("hook_seen", byScheduler, func(s messages.SeenDelivery) Key { return Key{s.Job, s.Digest} })
	// SeenDeliveriesByAge lists them oldest first.
	SeenDeliveriesByAge = newIndex(SeenDeliveries, "age", func(s messages.SeenDelivery) (Key, bool) { return Key{s.At}, true })

	// WatchBaselines is keyed by job.
	WatchBaselines = newTable("watch", byScheduler, func(w messages.WatchBaseline) Key { return Key{w.Job} })
	// PingTexts is keyed by job.
	PingTexts = newTable("ping_text", byScheduler, func(p messages.PingText) Key { return Key{p.Job} })

	// JobsByToken lists the jobs that have an address.
	JobsByToken = newIndex(Jobs, "token", func(j messages.JobRecord) (Key, bool) { return Key{j.Token}, j.Token != "" })
	// Followers lists jobs by the job that they run after.
	Followers = newIndex(Jobs, "after", func(j messages.JobRecord) (Key, bool) { return Key{j.Job.After}, j.Job.After != "" })
	// ExpectedByName lists the jobs that expect pings, by their name in lower case.
	ExpectedByName = newIndex(Jobs, "expect", func(j messages.JobRecord) (Key, bool) {
		return Key{strings.ToLower(j.Job.Name)}, j.Job.Expect
	})
	// SignedHooks lists the jobs that have a hook_secret_env.
	SignedHooks = newIndex(Jobs, "signed", func(j messages.JobRecord) (Key, bool) { return nil, j.Job.HookSecretEnv != "" })
)
