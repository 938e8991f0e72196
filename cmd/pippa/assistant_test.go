package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

const windowTokens = 4000

var runID = regexp.MustCompile(`run-\d+`)

// assistant picks a tool by the owner's last line, and answers with what the tool returned.
func assistant(request modeltest.Request) modeltest.Reply {
	message, said := request.LastUser(), lastLine(request)
	switch command, isCommand := strings.CutPrefix(said, "Run: "); {
	case strings.HasPrefix(request.System(), "You condense"):
		return modeltest.Reply{Text: "They talked."}
	case request.Last().Role == "tool":
		return modeltest.Reply{Text: request.Last().Content}
	case strings.Contains(request.System(), "CRON_OUTCOME"):
		return modeltest.Reply{Text: "The server said 535: the password has expired.\n" + `CRON_OUTCOME: {"status": "failed", "summary": "Cannot log in."}`}
	case isCommand:
		return modeltest.Call("shell", fmt.Sprintf(`{"command":%q}`, command))
	case strings.HasPrefix(said, "Every weekday"):
		return modeltest.Call("schedule", `{"action":"add","name":"Mail","schedule":"0 8 * * 1-5","prompt":"Check the mail."}`)
	case strings.HasPrefix(said, "What was that"):
		return modeltest.Call("status", fmt.Sprintf(`{"id":%q}`, runID.FindString(message)))
	case strings.HasPrefix(said, "Find "):
		return modeltest.Call("search", fmt.Sprintf(`{"query":%q}`, said[len("Find "):]))
	default:
		return modeltest.Reply{Text: "I see."}
	}
}

func TestOneConversationGoesOnThroughJobsApprovalsWindowsAndAKill(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, assistant)
	in := newInstall(t, model.Config()+fmt.Sprintf("    context_tokens: %d\ntimezone: Asia/Seoul\nshell: true\n", windowTokens)).serve()
	ran := func() string {
		text, _ := os.ReadFile(filepath.Join(in.dir, "workspace", "ran"))
		return string(text)
	}
	chat := func(typed string) string {
		t.Helper()
		command := in.command("chat")
		command.Stdin = strings.NewReader(typed)
		shown, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, shown)
		}
		return string(shown)
	}

	wantContains(t, in.run("say", "Every weekday at 8, check the mail."), "08:00 KST")
	nodetest.Call[messages.Run](t, in.owner, "POST", "/v1/jobs/mail/run?wait=true", nil)
	in.run("ack", string(in.awaitNeeds(1)[0].ID))
	wantContains(t, in.run("log"), "Mail: Cannot log in.")
	wantContains(t, in.run("say", "What was that failure about?"), "the password has expired")
	wantContains(t, chat("Run: echo approved >> ran\ny\nRun: echo declined >> ran\nn\n"), "  shell echo approved >> ran\n", "owner declined")

	var talk strings.Builder
	for n := 0; talk.Len() < 5*4*windowTokens; n++ {
		fmt.Fprintf(&talk, "Fact%d is %s\n", n, strings.Repeat("long ", 150))
	}
	if shown := chat(talk.String()); strings.Count(shown, "I see.") != strings.Count(talk.String(), "\n") {
		t.Errorf("not every line was answered:\n%s", shown)
	}
	wantContains(t, in.run("say", "Find Fact0"), "Fact0 is long")

	in.start("say", "Run: echo killed >> ran; while echo waiting; do sleep 0.1; done")
	in.run("approve", string(in.awaitNeeds(1)[0].ID))
	nodetest.Eventually(t, "the command runs", func() bool { return strings.Contains(ran(), "killed") })
	in.serving.kill()
	wantContains(t, in.serve().run("say", "hi"), "I see.")

	requests := model.Requests()
	wantContains(t, string(requests[len(requests)-1].Body), "outcome unknown", "They talked.")
	if slices.ContainsFunc(requests, func(request modeltest.Request) bool { return len(request.Body) > 4*windowTokens }) {
		t.Error("a request was larger than the window")
	}
	if ran() != "approved\nkilled\n" {
		t.Errorf("the commands wrote %q", ran())
	}
}
