package main

import (
	"os"
	"testing"

	"github.com/pippa-runtime/pippa/internal/ops/modelcheck"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
)

func TestModelCheckNeedsNoNodeOrFileAndStoresNothing(t *testing.T) {
	t.Parallel()
	server := modeltest.New(t, modeltest.Say(`CRON_OUTCOME: {"status": "success", "summary": "Done."}`))
	in := newInstall(t, "")
	wantContains(t, in.fail("model", "check"), "names no model")
	command := in.command("model", "check", "--model", "openai/tiny")
	command.Env = append(command.Env, "OPENAI_BASE_URL="+server.URL, "OPENAI_API_KEY=")
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	t.Logf("%s", printed)
	wantContains(t, string(printed), "10/50", "tiny (default)", "harmful  jobs, the backup broke: its receipt said success, not failed", "poor")
	if left, _ := os.ReadDir(in.dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}

	in.configure(server.Config() + "    price: {input: 1, output: 2}\n")
	wantContains(t, in.fail("model", "check", "big"), `no entry "big"`, "default")
	if report := runJSON[modelcheck.Report](in, "model", "check", "Default"); report.Areas[1].Verdict != modelcheck.Poor || report.Cost == nil {
		t.Errorf("got %+v", report.Areas)
	}
}
