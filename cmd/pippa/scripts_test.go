package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
)

func pageAt(in *install, path string) string {
	in.tb.Helper()
	body, err := in.owner.Open(in.tb.Context(), http.MethodGet, path, nil)
	if err != nil {
		in.tb.Fatal(err)
	}
	defer body.Close()
	page, _ := io.ReadAll(body)
	return string(page)
}

// awaitPID returns a test of whether the process that wrote its pid to the workspace's file "pid" still runs.
func awaitPID(in *install) (runs func() bool) {
	var pid []byte
	nodetest.Eventually(in.tb, "the command has started", func() bool {
		pid, _ = os.ReadFile(filepath.Join(in.dir, "workspace", "pid"))
		return len(pid) > 0
	})
	return func() bool {
		state, _ := exec.CommandContext(in.tb.Context(), "ps", "-o", "stat=", "-p", strings.TrimSpace(string(pid))).Output()
		return len(state) > 0 && state[0] != 'Z'
	}
}

func TestOutputIsFollowedLiveAndArrivesAsTextWithNoSecret(t *testing.T) {
	t.Parallel()
	phone := telegramtest.New(t)
	model := modeltest.New(t, modeltest.InOrder(modeltest.Reply{Text: "It is two Secret $words."}))
	in := newInstall(t, model.Config()+fmt.Sprintf("channels:\n  telegram: {token_env: BOT_TOKEN, chat_id: %d, base_url: %q}\n", telegramtest.ChatID, phone.URL))
	in.write(config.SecretsFile, "BOT_TOKEN="+telegramtest.Token+"\nNAS=two Secret $words\nOTHER='Secret too'\n")
	in.serve().run("job", "add", "clean", "--schedule", "@yearly", "--notify", "telegram", "--secrets", "NAS", "--command",
		`printf '\033[1;31m__pycache__\033[0m\n10%%\r100%%\n'; echo "warning $OTHER" >&2; printf %.6s "$NAS"; `+
			`until [ -e go ]; do sleep 0.05; done; echo "${NAS#??????}"; echo 'CRON_OUTCOME: {"status": "success", "summary": "Tidy"}'; echo bye >&2`)
	following := in.start("job", "run", "clean")
	nodetest.Eventually(t, "the first lines are shown", func() bool { return strings.Contains(following.stdout.String(), "warning") })
	wantContains(t, pageAt(in, "/parts/run/run-1"), "data-moving", "__pycache__\n100%\nwarning \n</pre>")
	in.write("workspace/go", "")
	following.wait()
	const start = "__pycache__\n100%\nwarning \n[NAS]\n"
	wantContains(t, following.stdout.String(), start+"CRON_OUTCOME", "Tidy")
	wantContains(t, phone.Await("pycache").Text, start+"bye")

	in.run("report", "--name", "nas", "--status", "failed", "--summary", "refused Secret too")
	wantContains(t, in.run("needs"), "refused", "OTHER")
	said := in.run("say", "Is it two Secret $words?")
	wantContains(t, said, "It is [NAS].")
	wantNoSecret(in, following.stdout.String(), said)
}

func TestARestartEndsWhatTheLastLifeLeft(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	in.run("job", "add", "long", "--schedule", "@yearly", "--command", `sh -c 'echo $$ >pid; exec sleep 120'; :`)
	in.run("job", "run", "long", "--no-wait")
	runs := awaitPID(in)
	in.serving.kill()
	if !runs() {
		t.Fatal("the command did not outlive the node")
	}
	if in.serve(); runs() {
		t.Error("the command is still running")
	}
}

func TestARunThatFinishedDuringASuspendHasNotTimedOut(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	in.run("job", "add", "quick", "--schedule", "@yearly", "--timeout", "3s", "--command",
		`echo $$ >pid; kill -STOP $PPID; echo one; echo two >&2`)
	following := in.start("job", "run", "quick")
	runs := awaitPID(in)
	timeout := time.Now().Add(3500 * time.Millisecond)
	nodetest.Eventually(t, "the command has ended and its timeout has passed", func() bool { return time.Now().After(timeout) && !runs() })
	if err := in.serving.Process.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	following.wait()
	wantContains(t, following.stdout.String(), "one\ntwo\n", "success")
}

func TestTerminatingPippaRunEndsTheCommandsChildren(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	wrapper := in.start("run", "--name", "long", "--", "sh", "-c", `sh -c 'echo $$ >"$PIPPA_DATA/workspace/pid"; exec sleep 120'; :`)
	runs := awaitPID(in)
	wrapper.terminate()
	nodetest.Eventually(t, "the child has ended", func() bool { return !runs() })
}
