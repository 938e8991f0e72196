package command

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

func run(t *testing.T, line string) messages.CommandResult {
	t.Helper()
	return Run(t.Context(), &messages.Settings{Workspace: t.TempDir()}, messages.Command{Line: line, Job: "backup", Run: "run-1"})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until " + what)
		}
	}
}

func TestResults(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]messages.CommandResult{
		"echo out; echo err >&2; exit 2": {Stdout: "out\n", Stderr: "err\n", Failure: "exit status 2"},
		`printf 'caf\351 ok'`:            {Stdout: "caf\uFFFD ok"},
		"cat; echo no input":             {Stdout: "no input\n"},
		"echo $PIPPA_JOB $PIPPA_RUN":     {Stdout: "backup run-1\n"},
		"kill -9 $$":                     {Failure: "signal: killed"},
		"kill -TERM 0":                   {Failure: "signal: terminated"},
	} {
		want.Output, want.Finished = want.Stdout+want.Stderr, true
		if got := run(t, line); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestAMissingProgramNamesThePath(t *testing.T) {
	t.Parallel()
	if got := run(t, "no-such-program"); !strings.Contains(got.Failure, "PATH="+os.Getenv("PATH")) {
		t.Errorf("got %+v", got)
	}
}

func TestAMissingWorkspaceIsNamed(t *testing.T) {
	t.Parallel()
	gone := filepath.Join(t.TempDir(), "gone")
	if got := Run(t.Context(), &messages.Settings{Workspace: gone}, messages.Command{Line: "true"}); !strings.Contains(got.Failure, gone) {
		t.Errorf("got %+v", got)
	}
}

func TestSecretsAreLeftOutOfTheEnvironment(t *testing.T) {
	for _, name := range []string{"PIPPA_KEY", "BOT_TOKEN", "BOT_TOKEN_FILE"} {
		t.Setenv(name, "set")
	}
	settings := &messages.Settings{Workspace: t.TempDir(), SecretEnv: []string{"BOT_TOKEN"}}
	got := Run(t.Context(), settings, messages.Command{Line: `echo "$PIPPA_KEY,$BOT_TOKEN,$BOT_TOKEN_FILE,$(pwd)"`})
	if want := ",,set," + settings.Workspace + "\n"; got.Stdout != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestAJobThatListsItsSecretsGetsOnlyThose(t *testing.T) {
	for _, name := range []string{"BOT", "NAS", "MAIL"} {
		t.Setenv(name, "secret of "+name)
	}
	settings := &messages.Settings{Workspace: t.TempDir(), SecretEnv: []string{"BOT"}, FileSecrets: []string{"BOT", "NAS", "MAIL"}}
	for listed, want := range map[string]string{
		"": ",[NAS],[MAIL]\n", "none": ",,\n", "BOT NAS": "[BOT],[NAS],\n",
		"NAS GONE": "the secret GONE is not set; add it to secrets.env and restart the node",
	} {
		if got := Run(t.Context(), settings, messages.Command{Line: `echo "$BOT,$NAS,$MAIL"`, Secrets: listed}); got.Output+got.Failure != want {
			t.Errorf("%q: got %+v", listed, got)
		}
	}
}

func TestInputArrivesWholeAndNeedNotBeRead(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{"wc -c": "1000000", "echo no": "no"} {
		got := Run(t.Context(), &messages.Settings{Workspace: t.TempDir()}, messages.Command{Line: line, Input: strings.Repeat("$(x)\n", 200_000)})
		if strings.TrimSpace(got.Stdout) != want || got.Failure != "" {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestARunEndsWithItsShellAndLeavesAChildRunning(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	got := Run(t.Context(), &messages.Settings{Workspace: dir}, messages.Command{
		Line: `(until [ -e go ] || [ ! -d "$PWD" ]; do sleep 0.05; done; echo late; touch alive) & seq 20000; echo last`,
	})
	if got.Failure != "" || !strings.HasSuffix(got.Stdout, "\n20000\nlast\n") {
		t.Errorf("got %q and %d bytes", got.Failure, len(got.Stdout))
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the child has written to its output and lived", func() bool {
		_, err := os.Stat(filepath.Join(dir, "alive"))
		return err == nil
	})
}

func TestCancellingEndsTheWholeSession(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{
		"a shell that obeys":      `echo begun; (trap '' TERM; sh -c 'echo $$ >pid; exec sleep 300') & wait`,
		"a group of its own":      `echo begun; bash -c 'set -m; sleep 300 & echo $! >pid; wait'; :`,
		"a shell that ignores it": `echo begun; trap '' TERM; sleep 300 & echo $! >pid; wait`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, ended := t.TempDir(), make(chan messages.CommandResult, 1)
			ctx, cancel := context.WithCancel(t.Context())
			go func() { ended <- Run(ctx, &messages.Settings{Workspace: dir}, messages.Command{Line: line}) }()
			var pid []byte
			eventually(t, "the child has started", func() bool {
				pid, _ = os.ReadFile(filepath.Join(dir, "pid"))
				return len(pid) > 0
			})
			cancel()
			if got := <-ended; got.Failure == "" || got.Finished || got.Stdout != "begun\n" {
				t.Errorf("got %+v", got)
			}
			eventually(t, "the child is dead", func() bool {
				state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(string(pid))).Output()
				return len(state) == 0 || state[0] == 'Z'
			})
		})
	}
}

func TestLongOutputKeepsItsHeadAndItsReceipt(t *testing.T) {
	t.Parallel()
	const receipt = "\nCRON_OUTCOME: {}\n"
	for name, noise := range map[string]string{
		"text":                "yes é | head -c 5000000",
		"bytes that grow":     `yes "$(printf '\377')" | head -c 900000`,
		"both outputs at max": "yes | head -c 3000000; yes | head -c 3000000 >&2",
	} {
		got := run(t, "echo first; "+noise+"; printf '"+receipt+"'")
		kept := len(got.Stdout) + len(got.Stderr)
		if kept > messages.MaxOutputBytes || kept < messages.MaxOutputBytes-100 || !utf8.ValidString(got.Stdout) {
			t.Errorf("%s: %d bytes were kept", name, kept)
		}
		if !strings.HasPrefix(got.Stdout, "first\n") || !strings.HasSuffix(got.Stdout, receipt) || strings.Count(got.Stdout, cutMark) != 1 {
			t.Errorf("%s: the head, the receipt or the mark is missing", name)
		}
	}
	if got := run(t, fmt.Sprint("yes | head -c ", messages.MaxOutputBytes)); got.Stdout != strings.Repeat("y\n", messages.MaxOutputBytes/2) {
		t.Errorf("output just at the limit was changed, to %d bytes", len(got.Stdout))
	}
}

func TestCutFitsAndSplitsNoCharacter(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		text, room := rapid.StringN(0, 200, -1).Draw(t, "text"), rapid.IntRange(len(cutMark), 300).Draw(t, "room")
		got := Cut(text, room)
		head, tail, cut := strings.Cut(got, cutMark)
		if len(got) > room || !utf8.ValidString(got) || cut != (len(text) > room) || !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAProgramLeavesNothingRunning(t *testing.T) {
	program := exec.CommandContext(t.Context(), "/bin/sh", "-c", "sleep 60 & echo done")
	if result := RunProgram(program); result.Failure != "" || result.Stdout != "done\n" {
		t.Errorf("it came to %+v", result)
	}
	if left := sessionOf(program.Process.Pid); len(left) > 0 {
		t.Errorf("it left %+v", left)
	}
}
