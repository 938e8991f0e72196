package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

func TestCheckShowsJobsAsUnderstood(t *testing.T) {
	t.Parallel()
	in := newInstall(t, `
timezone: Asia/Seoul
jobs:
  - {id: told, schedule: 30 9 * * *, command: x, notify: Chief}
  - {id: mute, schedule: "@daily", command: x}
  - {id: past, schedule: at 2001-01-01T09:00, remind: x, notify: chief}`)
	jobs := runJSON[checkedConfig](in, "check").Jobs
	if !jobs[0].Eligible || jobs[1].Eligible || jobs[0].Next[0].UTC().Format("15:04") != "00:30" || len(jobs[2].Next) > 0 {
		t.Errorf("got %+v", jobs)
	}
	wantContains(t, in.run("check"), "job mute: it can never reach you", "job past: expired", "valid, with 3 jobs")
	in.configure("owner: Sam\njbos: []")
	wantContains(t, in.fail("check"), "line 2", `"jobs"`)
}

func TestBackupOfARunningNodeRestoresElsewhere(t *testing.T) {
	t.Parallel()
	in, restored, archive := newInstall(t, "owner: Sam").serve(), newInstall(t, ""), filepath.Join(t.TempDir(), "b.tar.gz")
	if err := os.WriteFile(filepath.Join(in.dir, "workspace", "notes.md"), []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	in.run("report", "--name", "Domain", "--status", "question", "--summary", "Renew?")
	wantContains(t, in.fail("backup", filepath.Join(in.dir, "workspace", "b.tar.gz")), "give a path outside")
	in.run("backup", archive)
	wantContains(t, in.fail("restore", archive), "never overwrites")
	wantContains(t, in.fail("verify"), "stop it first")

	exported := in.run("export")
	for line := range strings.Lines(exported) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	restored.run("restore", archive)
	wantContains(t, restored.run("verify"), "sound")
	if again := restored.run("export"); again != exported || !strings.Contains(again, `{"table":"attention"`) {
		t.Errorf("the node exported\n%s\nand its backup\n%s", exported, again)
	}
	wantContains(t, restored.serve().run("needs"), "Renew?")
	if notes, _ := os.ReadFile(filepath.Join(restored.dir, "workspace", "notes.md")); string(notes) != "kept" || restored.owner.Key != in.owner.Key {
		t.Error("the workspace or the key did not come back")
	}

	in.serving.kill()
	fromStopped := newInstall(t, "")
	piped := fromStopped.command("restore", "-")
	piped.Stdin = strings.NewReader(in.run("backup", "-"))
	if output, err := piped.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	wantContains(t, fromStopped.run("export"), "Renew?")
}

// findings runs doctor, whose exit status must agree with what it found.
func (in *install) findings() string {
	in.tb.Helper()
	p := in.start("doctor", "--json")
	status := p.wait()
	var report doctor.Report
	if err := json.Unmarshal([]byte(p.stdout.String()), &report); err != nil || report.OK != (status == 0) {
		in.tb.Fatalf("doctor exited with %d: %s%s", status, p.stdout.String(), p.stderr.String())
	}
	var lines strings.Builder
	for _, finding := range report.Findings {
		if (finding.Remedy == "") != (finding.Severity == doctor.OK) {
			in.tb.Errorf("the remedy does not fit: %+v", finding)
		}
		fmt.Fprintln(&lines, finding.Severity, finding.Topic, finding.Message)
	}
	return lines.String()
}

func TestDoctorPassesAHealthyNode(t *testing.T) {
	t.Parallel()
	in := newInstall(t, modeltest.New(t, modeltest.Say("Hi.")).Config()+"queues: {drafts: {dir: .}}").serve()
	wantContains(t, in.findings(), "ok node", "ok model", "ok queue", "ok job", "ok clock")
}

func TestDoctorNamesEachFaultRunningOrStopped(t *testing.T) {
	t.Parallel()
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer broken.Close()
	config := nodetest.ModelConfig(broken.URL) + fmt.Sprintf(`
channels: {webhook: {url: %[1]q, secret_env: UNSET_HOOK_SECRET}}
queues: {herald: {url: %[1]q}}
mcp: {calendar: {command: [no-such-program]}}
jobs:
  - {id: fails, schedule: "@yearly", command: exit 3, notify: chief}
  - {id: mute, schedule: "@yearly", command: "true"}
`, broken.URL)
	in := newInstall(t, config).serve()
	nodetest.Call[messages.Run](t, in.owner, http.MethodPost, "/v1/jobs/fails/run?wait=true", nil)
	either := []string{"problem model", "problem queue herald", "problem job fails", "warning job mute", "mcp calendar", "UNSET_HOOK_SECRET"}
	wantContains(t, in.findings(), append(either, "problem channel webhook")...)

	in.configure("shel: true")
	var status api.Status
	nodetest.Eventually(t, "the edit is rejected, and needs the owner as the failed job does", func() bool {
		status = runJSON[api.Status](in, "status")
		return status.ConfigError != "" && status.Needs == 2
	})
	if status.Jobs.Total != 2 || status.Jobs.Failing != 1 {
		t.Errorf("got %+v", status)
	}
	wantContains(t, in.findings(), "problem config the last edit was rejected")

	in.serving.kill()
	wantContains(t, in.findings(), "problem node no node is running", "problem config", "line 1")
	in.configure(config)
	wantContains(t, in.findings(), either...)
}

func TestImportShowsThenAddsOnce(t *testing.T) {
	t.Parallel()
	in, file := newInstall(t, "owner: Sam"), filepath.Join(t.TempDir(), "crontab")
	if err := os.WriteFile(file, []byte("WHO=Sam\r\n# Greeting\r\n@yearly echo $WHO 5\\%\r\n0 0 9 * * * ls\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, in.run("job", "import", file), "Line 3: new", "Greeting", "Line 4: skipped", "seconds", "--add")
	in.serve()
	for _, want := range []importState{wouldAdd, wasAdded, alreadyThere} {
		got := runJSON[client.List[importedEntry]](in, "job", "import", file, fmt.Sprint("--add=", want != wouldAdd)).Items[0]
		if got.State != want || got.Note != "" {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
	jobs := nodetest.Items[messages.Job](t, in.owner, "/v1/jobs")
	if len(jobs) != 1 {
		t.Fatalf("got %+v", jobs)
	}
	nodetest.Call[messages.Run](t, in.owner, http.MethodPost, client.Path("/v1/jobs/%s/run?wait=true", jobs[0].ID), nil)
	wantContains(t, in.run("log", string(jobs[0].ID.Conversation())), "Sam 5%")
}

func TestRunPassesEverythingThroughAndReportsOnlyFailure(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "owner: Sam").serve()
	ends := func(want int, p *process) *process {
		t.Helper()
		if status := p.wait(); status != want {
			t.Errorf("%q exited with %d, want %d: %s", p.Args, status, want, p.stderr.String())
		}
		return p
	}
	echo := in.command("run", "--name", "Good", "--", "cat", "-")
	echo.Stdin = strings.NewReader("\x1b[1m\xff")
	if p := ends(0, startProcess(t, echo)); p.stdout.String()+p.stderr.String() != "\x1b[1m\xff" {
		t.Errorf("got %q and %q", p.stdout.String(), p.stderr.String())
	}
	for try := range 2 {
		p := ends(3, in.start("run", "--name", "Bad", "--", "sh", "-c", fmt.Sprintf("yes | head -c 3000000; echo no room %d >&2; exit 3", try)))
		if len(p.stdout.String()) != 3000000 || p.stderr.String() != fmt.Sprintf("no room %d\n", try) {
			t.Errorf("got %d bytes and %q", len(p.stdout.String()), p.stderr.String())
		}
	}
	ends(127, in.start("run", "--name", "Missing", "--", "no-such-program"))
	slow := in.start("run", "--name", "Stopped", "--", "sh", "-c", "echo up; exec sleep 600")
	nodetest.Eventually(t, "the command is up", func() bool { return slow.stdout.String() != "" })
	slow.terminate()
	ends(143, slow)

	var got []string
	for _, need := range nodetest.Items[messages.Need](t, in.owner, "/v1/attention") {
		got = append(got, fmt.Sprintf("%s x%d %.24s", need.Name, need.Count, need.Summary))
	}
	if want := []string{"Bad x2 exit status 3: no room 1", "Missing x1 no-such-program was not ", "Stopped x1 signal: terminated: up"}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	in.serving.kill()
	wantContains(t, ends(1, in.start("run", "--name", "Alone", "--", "false")).stderr.String(), "was not reported")
}

func TestServiceCarriesThePathAndNoSecret(t *testing.T) {
	t.Parallel()
	in, home := newInstall(t, ""), t.TempDir()
	in.env = []string{"HOME=" + home, "XDG_CONFIG_HOME=", "PATH=/login/bin:/bin", "OPENAI_API_KEY=hunter2"}
	wantContains(t, in.run("service", "install", "--manager", "systemd", "--model", "openai/m"), "systemctl --user enable")
	unit, err := os.ReadFile(filepath.Join(home, ".config", "systemd", "user", "pippa.service"))
	if err != nil || strings.Contains(string(unit), "hunter2") {
		t.Fatal(err, string(unit))
	}
	wantContains(t, string(unit), binary, in.dir, `"openai/m"`, "PATH=/login/bin:/bin")
}

func TestVersionNamesThePlatform(t *testing.T) {
	t.Parallel()
	wantContains(t, newInstall(t, "").run("version"), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
}

func TestBashCompletesVerbsFlagsAndValues(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"doc": "doctor", "--data job job imp": "import", "serve --lis": "--listen", "serve --log-format ''": "text json", "restore ''": "",
	} {
		shell := exec.CommandContext(t.Context(), "bash", "-c",
			`eval "$(pippa completion bash)"; COMP_WORDS=(pippa `+typed+`); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pippa; echo "${COMPREPLY[@]}"`)
		shell.Env = append(os.Environ(), "PATH="+filepath.Dir(binary))
		if got, err := shell.CombinedOutput(); strings.TrimSpace(string(got)) != want || err != nil {
			t.Errorf("after %q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}
