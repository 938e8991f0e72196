package node_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/inbound/api"
	"github.com/pippa-runtime/pippa/internal/ops/doctor"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

func TestAFailedBackupIsOneLineUntilOneIsSaved(t *testing.T) {
	t.Parallel()
	monitor := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(monitor.Close)
	dir := filepath.Join(t.TempDir(), "saved")
	if err := os.WriteFile(dir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	node := nodetest.Start(t, fmt.Sprintf("backup: {dir: %q, schedule: every 1s}\nheartbeat_url: %s/hidden", dir, monitor.URL))
	waitForNeeds(t, node, "The backup failed")
	report := fmt.Sprint(nodetest.Call[doctor.Report](t, node.Owner, "GET", "/v1/doctor", nil))
	if !strings.Contains(report, "problem backup the automatic backup: failed") || strings.Contains(report, "hidden") {
		t.Errorf("the doctor says %s", report)
	}
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	waitForNeeds(t, node)
	nodetest.Eventually(t, "status shows a backup and a heartbeat", func() bool {
		tasks := nodetest.Call[api.Status](t, node.Owner, "GET", "/v1/status", nil).Upkeep
		return len(tasks) == 3 && !tasks[0].SucceededAt.IsZero() && !tasks[2].SucceededAt.IsZero()
	})
}
