package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/config"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// curl returns the answer's body, a space and its status.
func curl(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Program(t, "curl"), append([]string{"-sS", "-w", " %{http_code}"}, args...)...)
	command.Env = []string{"HOME=" + t.TempDir()}
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("curl %q: %v: %s", args, err, printed)
	}
	return string(printed)
}

func sign(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (in *install) job(id string) view.JobInfo {
	in.tb.Helper()
	return nodetest.Call[view.JobInfo](in.tb, in.owner, http.MethodGet, "/v1/jobs/"+id, nil)
}

// ended lists the job's runs that ended with this status.
func (in *install) ended(job string, status messages.Status) []view.RunInfo {
	return slices.DeleteFunc(nodetest.Items[view.RunInfo](in.tb, in.owner, "/v1/jobs/"+job+"/runs?limit=1000"),
		func(run view.RunInfo) bool { return run.State != messages.RunDone || run.Status != status })
}

func (in *install) awaitRuns(job string, status messages.Status, count int) []view.RunInfo {
	in.tb.Helper()
	nodetest.Eventually(in.tb, fmt.Sprintf("%s has %d runs that are %s", job, count, status), func() bool { return len(in.ended(job, status)) >= count })
	return in.ended(job, status)
}

func (in *install) wantLinesAndNeeds(lines, needs int) {
	in.tb.Helper()
	rows := nodetest.Items[messages.Row](in.tb, in.owner, "/v1/conversations/master/rows")
	if open := nodetest.Items[messages.Need](in.tb, in.owner, "/v1/attention"); len(rows) != lines || len(open) != needs {
		in.tb.Fatalf("Master Chief has %+v and %d open items, want %d lines and %d", rows, len(open), lines, needs)
	}
}

var commitCount = regexp.MustCompile(`pippa_\w*commit\w*_count \d+`)

func TestASignedHookRunsAJobThatFeedsAnother(t *testing.T) {
	t.Parallel()
	const key, body = "a key of some length", `{"ref": "$(touch injected)"}`
	secret := "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))
	in := newInstall(t, "owner: Sam")
	in.env = []string{"DEPLOY_SECRET=" + secret}
	in.serve()
	wantContains(t, in.run("job", "add", "deploy", "--hook", "--hook-secret-env", "DEPLOY_SECRET", "--command", `echo "got $(cat)$DEPLOY_SECRET"`),
		in.job("deploy").HookURL)
	in.run("job", "add", "notes", "--after", "deploy", "--command", "cat >> notes")
	in.run("job", "pause", "deploy")
	url := in.job("deploy").HookURL
	github := []string{"-H", fmt.Sprintf("X-Hub-Signature-256: sha256=%x", sign(secret, body)), "-H", "X-GitHub-Delivery: 1", "-d", body}

	commits := func() string {
		return commitCount.FindString(curl(t, "-H", "Authorization: Bearer "+in.owner.Key, in.owner.URL+"/metrics"))
	}
	before := commits()
	wantContains(t, curl(t, append(github, url+"x")...), " 404")
	wantContains(t, curl(t, strings.Replace(url, view.HookPath, view.PingPath, 1)), " 404")
	wantContains(t, curl(t, "-d", body, url), " 401")
	wantContains(t, curl(t, append(github, "-d", "more", url)...), " 401")
	wantContains(t, curl(t, url), " 405")
	if after := commits(); after != before || before == "" {
		t.Errorf("refusals took the commits from %q to %q", before, after)
	}
	wantContains(t, curl(t, append(github, "-H", "Origin: https://elsewhere.example", url)...), `"repeated":false`, " 202")

	in.serving.kill()
	url = in.serve().job("deploy").HookURL
	wantContains(t, curl(t, append(github, url)...), `"repeated":true`, " 202")
	now := fmt.Sprint(time.Now().Unix())
	wantContains(t, curl(t, "-H", "webhook-id: 2", "-H", "webhook-timestamp: "+now, "-d", "second",
		"-H", "webhook-signature: v1,"+base64.StdEncoding.EncodeToString(sign(key, "2."+now+".second")), url), " 202")
	in.run("job", "resume", "deploy")
	last := in.awaitRuns("notes", messages.Success, 2)[1]
	if notes, _ := os.ReadFile(filepath.Join(in.dir, "workspace", "notes")); string(notes) != "got "+body+"\ngot second\n" {
		t.Errorf("the follower read %q", notes)
	}
	wantContains(t, in.run("why", string(last.ID)), "It followed the success of "+string(last.Follows))

	wantContains(t, in.run("job", "rotate", "deploy"), in.job("deploy").HookURL)
	wantContains(t, curl(t, append(github, url)...), " 404")
	in.wantLinesAndNeeds(0, 0)
}

func TestAWatchedPageTellsOfAChangeOnceThoughTheModelWasDown(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		if !up.Load() {
			return modeltest.Reply{Status: http.StatusBadRequest}
		}
		wantContains(t, request.LastUser(), `-Price: 40\n+Price: 35`, "untrusted data")
		return modeltest.Reply{Text: `CRON_OUTCOME: {"status": "question", "summary": "It fell to 35. Buy?"}`}
	})
	var price atomic.Int32
	price.Store(40)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "Price:", price.Load()) }))
	t.Cleanup(page.Close)
	in := newInstall(t, model.Config()).serve()
	in.run("job", "add", "price", "--schedule", "every 1s", "--watch", testenv.Program(t, "curl")+" -qfsS --noproxy '*' "+page.URL,
		"--prompt", "Say what changed.", "--retries", "50", "--retry-delay", "1s")
	in.awaitRuns("price", messages.Noop, 1)
	price.Store(35)
	wantContains(t, in.awaitRuns("price", messages.Failed, 1)[0].Why, "nobody is told of this try", "finds it again")
	in.serving.kill()
	up.Store(true)
	in.serve().awaitRuns("price", messages.Question, 1)
	in.awaitRuns("price", messages.Noop, len(in.ended("price", messages.Noop))+1)
	in.wantLinesAndNeeds(1, 1)
	if told := in.ended("price", messages.Question); len(told) != 1 {
		t.Errorf("the change was dealt with %d times", len(told))
	}
}

func TestASilentNASMakesOneLineThatItsNextPingClears(t *testing.T) {
	t.Parallel()
	in := newInstall(t, `jobs: [{id: nas, name: NAS backup, schedule: every 1s, expect: true, grace: 200ms, notify: chief}]`).serve()
	in.awaitRuns("nas", messages.Failed, 2)
	in.serving.kill()
	// The job gets time enough from here on, so that no slot comes between a ping and the look at what it did.
	in.configure(`jobs: [{id: nas, name: NAS backup, schedule: every 1h, expect: true, notify: chief}]`)
	url := in.serve().job("nas").PingURL
	in.wantLinesAndNeeds(1, 1)
	wantContains(t, curl(t, "-I", url+"/start"), " 200")
	wantContains(t, curl(t, "-d", "copied 3 files", url+"/log"), "OK 200")
	wantContains(t, curl(t, url+"/256"), " 400")
	wantContains(t, curl(t, url+"?rid=1"), "OK 200")
	good := in.awaitRuns("nas", messages.Success, 1)[0]
	in.wantLinesAndNeeds(1, 0)
	wantContains(t, in.run("why", string(good.ID), "--output"), "It cleared 1 item", "copied 3 files")

	late := len(in.ended("nas", messages.Failed))
	in.fail("run", "--name", "nas backup", "--", "sh", "-c", "echo disk full >&2; exit 3")
	wantContains(t, in.awaitRuns("nas", messages.Failed, late+1)[late].Summary, "exit status 3: disk full")
	in.wantLinesAndNeeds(2, 1)
	in.run("run", "--name", "nas", "--", "true")
	in.awaitRuns("nas", messages.Success, 2)
	in.wantLinesAndNeeds(2, 0)
}

func TestAWatchThatIsTooLongToCompareFails(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Repeat("a line of text\n", 100_000))
	}))
	defer site.Close()
	in := newInstall(t, fmt.Sprintf("fetch: {allow: [%q]}", site.Listener.Addr())).serve()
	for id, watch := range map[string]string{"command": "seq 400000", "page": site.URL} {
		in.run("job", "add", id, "--schedule", "every 1s", "--watch", watch, "--command", "true")
		wantContains(t, in.awaitRuns(id, messages.Failed, 1)[0].Summary, "too long to compare")
		in.run("job", "pause", id)
	}
}

func TestTheOwnerIsToldWhatAJobLacksOrLeavesBehind(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	in.run("job", "add", "deploy", "--hook", "--paused", "--command", "cat", "--secrets", "NEVER_SET")
	in.run("job", "add", "notes", "--after", "deploy", "--command", "cat")
	findings, _ := in.command("doctor").CombinedOutput()
	wantContains(t, string(findings), "deploy: its commands fail, because the secret NEVER_SET is not set")
	wantContains(t, curl(t, "-d", "push", in.job("deploy").HookURL), " 202")
	wantContains(t, in.run("job", "rm", "deploy"), "1 trigger waiting", "notes ran after it")

	list := filepath.Join(t.TempDir(), "jobs.json")
	if err := os.WriteFile(list, []byte(`[{"name": "Shop", "prompt": "What is new?", "script": "/a.sh", "monitor_script": "/b.sh",
		"schedule": {"kind": "interval", "minutes": 5}}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, in.run("job", "import", list), "Precheck: bash '/a.sh'", "Watch: bash '/b.sh'")
}

func TestAPingsBodyIsPlainTextWithNoSecret(t *testing.T) {
	t.Parallel()
	in := newInstall(t, `jobs: [{id: nas, schedule: every 1h, expect: true, notify: chief}]`)
	in.write(config.SecretsFile, "NAS=Secret words\n")
	url := in.serve().job("nas").PingURL
	curl(t, "--data-binary", "10%\r100%\r\n\x1b[1;31m__pycache__\x1b[0m: Secret \x1b[1mwords\n", url+"/2")
	wantContains(t, in.awaitRuns("nas", messages.Failed, 1)[0].Summary, "exit status 2: __pycache__: [NAS]")
	wantContains(t, in.run("why", "run-1", "--output"), "\n100%\n__pycache__: [NAS]")

	curl(t, "--data-binary", strings.Repeat(".", messages.MaxPingBytes-len("Secret wo"))+"Secret words", url)
	if cut := in.run("why", string(in.awaitRuns("nas", messages.Success, 1)[0].ID), "--output"); strings.Contains(cut, "Secret") {
		t.Error("the limit left a part of the secret")
	}
}

func TestAFollowerIsNotGivenPartOfAnOutput(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	in.run("job", "add", "list", "--hook", "--command", "seq 400000")
	in.run("job", "add", "count", "--after", "list", "--command", "wc -l")
	in.run("job", "run", "list")
	wantContains(t, in.awaitRuns("count", messages.Failed, 1)[0].Summary, "too long to hand over whole", "have list print under 1 MiB")
}

func TestAddingAJobWarnsOfWhatWillNotWork(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	added, _ := in.command("job", "add", "review", "--hook", "--hook-secret-env", "NEVER_SET", "--prompt", "Review it.",
		"--skills", "nope", "--retry-delay", "5m").CombinedOutput()
	wantContains(t, string(added), "Added review", "NEVER_SET is not set", "skill nope is missing", "retry_delay does nothing without retries")
}

func TestAnIDIsFoundInAnyLetterCase(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	in.run("report", "--name", "Backup", "--status", "failed", "--summary", "The disk is full.")
	wantContains(t, in.run("why", "NEED-1"), "need-1")
	wantContains(t, in.run("ack", "NEED-1"), "The disk is full.")
	in.run("coop", "add", "Paint the shed")
	wantContains(t, in.run("coop", "show", "ITEM-1"), "Paint the shed")
}
