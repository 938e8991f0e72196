package outcome

import (
	"encoding/json"
	"fmt"

	"github.com/pippa-runtime/pippa/messages"
)

// ChatDefaults fills in where a job that was made in chat reports, as far as
// the fields that were given leave that open.
func ChatDefaults(job messages.Job, given json.RawMessage, doorway *messages.Doorway, channels messages.Channels) messages.Job {
	if job.Notify == "" {
		job.Notify = chatNotify(job, doorway, channels)
	}
	return PushDefault(job, given, channels)
}

// chatNotify is the doorway, if Pippa can send to it. Otherwise a prompt's
// results still need a channel, since Master Chief takes only what needs the owner.
func chatNotify(job messages.Job, doorway *messages.Doorway, channels messages.Channels) messages.Notify {
	var candidates []messages.Channel
	if channel, isChannel := doorway.Channel(); isChannel {
		candidates = append(candidates, channel)
	}
	if job.Action() == messages.DoPrompt {
		candidates = append(append(candidates, channels.Push), messages.AllChannels()...)
	}
	for _, channel := range candidates {
		if channels.Has(channel) {
			return messages.Notify(channel)
		}
	}
	return messages.NotifyChief
}

// PushDefault makes a job that the owner adds by hand push its lines, unless the given fields say whether it should.
func PushDefault(job messages.Job, given json.RawMessage, channels messages.Channels) messages.Job {
	var fields struct {
		Push *bool `json:"push"`
	}
	// The job was itself read from these fields.
	_ = json.Unmarshal(given, &fields)
	if fields.Push == nil {
		job.Push = channels.Push != "" && Eligible(job)
	}
	return job
}

// MissesPhone reports whether the job's lines stay in Master Chief although there is a push channel.
func MissesPhone(job messages.Job, channels messages.Channels) bool {
	_, hasChannel := job.Notify.Channel()
	return channels.Push != "" && Eligible(job) && !job.Push && !hasChannel
}

// Reach says where the job's outcomes go, for the model that made it to pass on.
func Reach(job messages.Job, channels messages.Channels) string {
	if channel, hasChannel := job.Notify.Channel(); hasChannel {
		return fmt.Sprintf("It reports to %s.", channel)
	}
	if !Eligible(job) {
		return "It never reports to the owner."
	}
	where := "this conversation"
	if job.Push && channels.Push != "" {
		where += " and " + string(channels.Push)
	}
	if job.Action() == messages.DoRemind {
		return "The reminder goes to " + where + "."
	}
	return fmt.Sprintf("Only failures and questions go to %s. Tell the owner that its results are on the page %s, and are sent only if notify names a channel.",
		where, job.ID.Conversation().Page())
}
