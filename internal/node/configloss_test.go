package node_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const withSecret = `
mcp: {notes: {command: ["false"], env: [PIPPA_TEST_TOKEN]}}
jobs: [{id: filed, schedule: "@yearly", command: "true"}]
`

func waitForNeeds(t *testing.T, node *nodetest.Node, texts ...string) {
	t.Helper()
	nodetest.Eventually(t, "the owner is told: "+strings.Join(texts, "; "), func() bool {
		needs := nodetest.Items[messages.Need](t, node.Owner, "/v1/attention")
		if len(needs) != len(texts) {
			return false
		}
		for i, need := range needs {
			if !strings.Contains(need.Name+": "+need.Summary, texts[i]) {
				return false
			}
		}
		return true
	})
}

func waitForPausedJob(t *testing.T, node *nodetest.Node) {
	t.Helper()
	nodetest.Eventually(t, "the job is back, and paused", func() bool {
		for _, job := range nodetest.Items[view.JobInfo](t, node.Owner, "/v1/jobs") {
			if job.ID == "filed" {
				return job.Paused
			}
		}
		return false
	})
}

func TestAnEmptiedConfigLosesNoPauseAndNoSecret(t *testing.T) {
	t.Setenv("PIPPA_TEST_TOKEN", "hidden")
	node := nodetest.Start(t, withSecret)
	nodetest.Call[view.JobInfo](t, node.Owner, "PATCH", "/v1/jobs/filed", map[string]bool{"paused": true})
	nodetest.Call[view.JobInfo](t, node.Owner, "POST", "/v1/jobs", map[string]string{"id": "show", "schedule": "@yearly", "command": "echo [$PIPPA_TEST_TOKEN]"})
	node.Configure("# nothing\n")
	waitForNeeds(t, node, "The config file is empty")
	for range 2 {
		if run := nodetest.Call[view.RunInfo](t, node.Owner, "POST", "/v1/jobs/show/run?wait=true", nil); !strings.Contains(run.Output, "[]") {
			t.Errorf("a command printed %q", run.Output)
		}
		node.Restart()
	}
	if kept, err := os.ReadFile(filepath.Join(node.Dir, "pippa.last-good.yaml")); string(kept) != withSecret {
		t.Errorf("the last good config is %q (%v)", kept, err)
	}
	node.Configure(withSecret)
	waitForPausedJob(t, node)
	waitForNeeds(t, node)
}

func TestADeletedConfigIsToldOfAndDropsNothingForGood(t *testing.T) {
	t.Parallel()
	const config = `jobs: [{id: filed, schedule: "@yearly", command: "true"}]`
	node := nodetest.Start(t, config)
	nodetest.Call[view.JobInfo](t, node.Owner, "PATCH", "/v1/jobs/filed", map[string]bool{"paused": true})
	restartWithout := func(names ...string) {
		for _, name := range names {
			if err := os.Remove(filepath.Join(node.Dir, name)); err != nil {
				t.Fatal(err)
			}
		}
		node.Restart()
	}
	restartWithout("pippa.yaml")
	waitForNeeds(t, node, "its last good version was put back")
	waitForPausedJob(t, node)

	restartWithout("pippa.yaml", "pippa.last-good.yaml")
	waitForNeeds(t, node, "its last good version was put back", "a starter was written")
	node.Configure(config)
	waitForPausedJob(t, node)
}
