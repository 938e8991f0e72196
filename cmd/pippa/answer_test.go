package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// asking keeps its answers in a file, and asks a new question unless it has some.
const asking = `cp "$PIPPA_ANSWERS" given.tmp && mv given.tmp given.json; grep -q answer given.json ||
echo "CRON_OUTCOME: {\"status\": \"question\", \"summary\": \"Delete <old_$PIPPA_RUN>?\"}"`

func TestEachQuestionOfAnOverflowItemIsAnsweredSingly(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "timezone: Asia/Seoul\n").serve()
	in.env = []string{"TZ=America/New_York"}
	in.run("job", "add", "tidy", "--schedule", "@yearly", "--command", asking)
	for range 7 {
		in.run("job", "run", "tidy")
	}
	wantContains(t, in.run("needs"), "need-6.1", "Delete <old_run-6>?", "need-6.2", " KST")
	wantContains(t, in.run("log"), "tidy: Delete <old_run-1>?", " KST")
	wantContains(t, in.run("job", "runs", "tidy"), " KST")
	wantContains(t, in.run("job", "next", "--schedule", "0 9 * * *"), "09:00:00 KST")

	wantContains(t, in.fail("answer", "need-6", "No"), "need-6.1")
	wantContains(t, in.run("answer", "need-6.1", "No"), "next run")
	wantContains(t, in.fail("answer", "need-6.1", "Yes"), "answered already")
	wantContains(t, in.run("answer", "need-2", "Yes", "--now"), "runs now")
	nodetest.Eventually(t, "the run has ended", func() bool {
		return nodetest.Call[view.RunInfo](t, in.owner, "GET", "/v1/runs/"+string(lastRunOf(in, "tidy")), nil).Status == messages.Success
	})
	var given []struct{ Question, Answer string }
	saved, _ := os.ReadFile(filepath.Join(in.dir, "workspace", "given.json"))
	if err := json.Unmarshal(saved, &given); err != nil || fmt.Sprint(given) != "[{Delete <old_run-6>? No} {Delete <old_run-2>? Yes}]" {
		t.Errorf("the command was given %s (%v)", saved, err)
	}
	wantContains(t, in.run("why", "tidy"), "Your answer started it")
	if left := in.run("needs"); !strings.Contains(left, "old_run-7") || strings.Contains(left, "old_run-6") || strings.Contains(left, "old_run-2") {
		t.Errorf("what is left: %s", left)
	}
}

func lastRunOf(in *install, job string) messages.RunID {
	return nodetest.Call[view.JobInfo](in.tb, in.owner, "GET", "/v1/jobs/"+job, nil).Last.ID
}

func withPhone(t *testing.T, config string) (*install, *telegramtest.Server) {
	t.Helper()
	phone := telegramtest.New(t)
	in := newInstall(t, config+fmt.Sprintf("channels:\n  telegram: {token_env: BOT_TOKEN, base_url: %q, chat_id: %d}\n  push: telegram\n",
		phone.URL, telegramtest.ChatID))
	in.env = []string{"BOT_TOKEN=" + telegramtest.Token}
	return in.serve(), phone
}

func TestAReminderMadeOnTelegramArrivesThereAsWritten(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, modeltest.InOrder(
		modeltest.Call("schedule", `{"action": "add", "id": "tea", "schedule": "@yearly", "remind": "Buy *tea* if <$300"}`),
		modeltest.Reply{Text: "I will."},
	))
	in, phone := withPhone(t, model.Config()+"jobs:\n  - {id: silent, schedule: \"@yearly\", command: \"true\", notify: chief}\n")
	phone.Say("Remind me about tea")
	phone.Await("I will.")
	wantContains(t, model.Requests()[0].LastUser(), "via telegram")
	in.run("job", "run", "tea")
	reminder := phone.Await("tea: reminder\nBuy *tea* if <$300")

	wantContains(t, phone.Press(reminder, "In 2 hours"), "Snoozed")
	wantContains(t, in.run("needs"), "Nothing needs you")
	edit := phone.AwaitCall("editMessageReplyMarkup", 1)
	if err := json.Unmarshal([]byte(edit.Form["reply_markup"]), reminder.ReplyMarkup); err != nil {
		t.Fatal(err)
	}
	phone.Press(reminder, "Reopen")
	wantContains(t, in.run("needs"), "reminder", "Buy *tea* if <$300")

	add := func(flags ...string) bool {
		return runJSON[view.JobInfo](in, append([]string{"job", "add", "--schedule", "@yearly", "--command", "true"}, flags...)...).Push
	}
	if !add() || add("--name", "mute", "--no-push") || add("--notify", "none") {
		t.Error("a job pushes by default, unless it is told not to or never reports")
	}
	doctor := in.start("doctor")
	doctor.wait()
	wantContains(t, doctor.stdout.String(), "mute, silent cannot reach your phone")
}

func TestAReplyIsNotGivenToTheQuestionThatFoldedIntoItsOwn(t *testing.T) {
	t.Parallel()
	in, phone := withPhone(t, "")
	ask := func(question string) string {
		return `echo 'CRON_OUTCOME: {"status": "question", "summary": "` + question + `"}'`
	}
	in.run("job", "add", "pay", "--schedule", "@yearly", "--command", ask("Pay bills <$300?"))
	in.run("job", "run", "pay")
	in.run("job", "edit", "pay", "--command", ask("Pay bills >$300?"))
	in.run("job", "run", "pay")
	phone.Reply(phone.Await("<$300"), "Yes")
	reworded := phone.Await(">$300")

	// The same words once more leave the reply good.
	in.run("job", "run", "pay")
	phone.Reply(reworded, "No")
	phone.Await("Noted")
	var answers []string
	for _, row := range nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/cron:job:pay/rows") {
		if row.Answers != nil {
			answers = append(answers, row.Answers.Text+" "+row.Text)
		}
	}
	if fmt.Sprint(answers) != "[Pay bills >$300? No]" {
		t.Errorf("the job was given %q", answers)
	}
}

func TestAnsweringACoopQuestionIsAReplyOnItsItem(t *testing.T) {
	t.Parallel()
	in, phone := withPhone(t, "")
	worker := *in.owner
	worker.Key = strings.TrimSpace(in.run("key", "create", "builder", "--role", "worker"))
	for n, title := range []string{"Paint", "Roof"} {
		item := nodetest.Call[messages.Item](t, in.owner, "POST", "/v1/coop/items", map[string]string{"title": title})
		nodetest.Call[any](t, &worker, "POST", "/v1/coop/items/"+string(item.ID)+"/take", map[string]string{"session": title})
		owed := nodetest.Items[messages.Obligation](t, in.owner, "/v1/coop/obligations")
		for _, obligation := range owed {
			if obligation.Item == item.ID {
				nodetest.Call[any](t, in.owner, "POST", "/v1/coop/decisions", []map[string]any{
					{"obligation_id": obligation.ID, "action": "park", "reason": "It needs a choice.", "message": title + " in which colour?"},
				})
			}
		}
		question := phone.Await(title + " in which colour?")
		if n == 0 {
			// The phone has the message before the node has stored its number, by which a reply is known.
			awaitEmptyOutbox(in)
			phone.Reply(question, "Blue, please")
			phone.Await("your reply on " + string(item.ID))
		} else {
			needs := nodetest.Items[messages.Need](t, in.owner, "/v1/attention")
			for _, need := range needs {
				if need.Source == item.ID.Source() {
					wantContains(t, in.run("answer", string(need.ID), "Blue,", "please"), "your reply on "+string(item.ID))
				}
			}
		}
		wantContains(t, in.run("coop", "show", string(item.ID)), "Blue, please")
		if left := in.run("needs"); strings.Contains(left, "colour") {
			t.Errorf("the question is still open: %s", left)
		}
	}
}
