package demo

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

const draftsDir = "drafts"

// The script knows a job by its prompt.
const (
	inboxPrompt   = "Look through the new mail, and file what needs no answer."
	domainPrompt  = "Check whether example.net is about to expire, and renew it if so."
	heraldPrompt  = "Draft this week's post, and leave it in the queue for approval."
	weatherPrompt = "Say whether tomorrow needs an umbrella."
	briefPrompt   = "Write the morning brief from today's feeds."
)

// sampleJobs go through the API, so that the newcomer can edit and remove them.
var sampleJobs = []messages.Job{
	{ID: "inbox", Name: "Inbox triage", Schedule: "every 1s", Prompt: inboxPrompt, Notify: messages.NotifyChief},
	{ID: "domain", Name: "Domain renewal", Schedule: "every 4s", Prompt: domainPrompt, Notify: messages.NotifyChief},
	{ID: "backup", Name: "Photo backup", Schedule: "every 3s", Command: "ls backup-drive", Notify: messages.NotifyChief},
	{
		ID: "herald", Name: "Herald drafts", Schedule: "every 5s", Prompt: heraldPrompt, Notify: messages.NotifyChief,
		Queue: "herald", Tools: []string{messages.ToolWrite},
	},
	{ID: "disk", Name: "Disk space", Schedule: "every 2s", Command: "df -h .", Notify: messages.NotifyChief},
	{ID: "weather", Name: "Weather", Schedule: "every 6s", Prompt: weatherPrompt, Notify: messages.NotifyChief},
}

func addJobs(ctx context.Context, owner *client.Client) error {
	for _, job := range slices.Concat(sampleJobs, mirrorJobs()) {
		if _, err := client.Post[messages.Job](ctx, owner, "/v1/jobs", job); err != nil {
			return err
		}
	}
	return nil
}

// runJob plays the model in a job's run.
func (s *script) runJob(request modeltest.Request) modeltest.Reply {
	switch text := request.LastUser(); {
	case strings.Contains(text, inboxPrompt) && request.Number%3 == 0:
		return receipt("Filed a newsletter and a receipt. Nothing needs an answer.", messages.Success, "Filed 2 messages")
	case strings.Contains(text, inboxPrompt):
		return receipt("No new mail.", messages.Empty, "The inbox is empty")
	case strings.Contains(text, domainPrompt):
		return s.renewDomain(text)
	case strings.Contains(text, heraldPrompt) && !s.drafted.Swap(true):
		return call(messages.ToolWrite, map[string]string{"path": draftsDir + "/this-week.md", "text": "# This week\n\nA sample draft.\n"})
	case strings.Contains(text, heraldPrompt):
		// It says so every time. The engine sees that the queue is unchanged, and stays quiet.
		return receipt("This week's post is in the queue.", messages.ApprovalRequired, "This week's post is ready")
	case strings.Contains(text, weatherPrompt):
		return modeltest.Reply{Text: "No umbrella needed. (This sample leaves out its receipt, to show the health warning.)"}
	default:
		return receipt("I am the demo's scripted model, so I cannot really do this. A real model would, and would end with a line like the next.",
			messages.Success, "Ran on the scripted model")
	}
}

func (s *script) renewDomain(text string) modeltest.Reply {
	if _, answers, answered := strings.Cut(text, "The owner has written"); answered {
		s.renewed.Store(true)
		_, answer, _ := strings.Cut(answers, "\n- ")
		answer, _, _ = strings.Cut(answer, "\n")
		return receipt("I read your answer, and pretended to renew the domain.", messages.Success, "Renewed, as you answered "+answer)
	}
	if s.renewed.Load() {
		return receipt("The domain has been renewed.", messages.Noop, "Already renewed")
	}
	return receipt("**example.net** expires in 12 days.\n\n| Term | Price |\n| --- | ---: |\n| 1 year | $14 |\n| 5 years | $60 |",
		messages.Question, "Renew example.net for 1 or 5 years?")
}

func receipt(answer string, status messages.Status, summary string) modeltest.Reply {
	return modeltest.Reply{Text: answer + "\n\nCRON_OUTCOME: " + asJSON(map[string]string{"status": string(status), "summary": summary})}
}

func call(tool string, arguments any) modeltest.Reply { return modeltest.Call(tool, asJSON(arguments)) }

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // The script passes only plain data.
	}
	return string(text)
}
