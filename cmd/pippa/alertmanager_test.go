package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/messages"
)

func startAlertmanager(t *testing.T, program, url, key string) *client.Client {
	t.Helper()
	home := t.TempDir()
	config := filepath.Join(home, "alertmanager.yml")
	err := os.WriteFile(config, fmt.Appendf(nil, `
route: {receiver: pippa, group_by: [alertname], group_wait: 0s, group_interval: 1s, repeat_interval: 1s}
receivers:
  - name: pippa
    webhook_configs:
      - url: %s/v1/reports/alertmanager
        send_resolved: true
        http_config: {authorization: {credentials: %q}}
`, url, key), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program,
		"--config.file="+config, "--storage.path="+home, "--web.listen-address=127.0.0.1:0", "--cluster.listen-address=")
	command.Env = []string{"HOME=" + home}
	running := startProcess(t, command)
	listening := regexp.MustCompile(`Listening on" address=(127\.0\.0\.1:\d+)`)
	nodetest.Eventually(t, "Alertmanager listens", func() bool {
		if running.ended() {
			t.Fatalf("Alertmanager did not start: %s", running.stderr.String())
		}
		return listening.MatchString(running.stderr.String())
	})
	return &client.Client{URL: "http://" + listening.FindStringSubmatch(running.stderr.String())[1]}
}

func TestAGroupOfAlertsIsOneLineUntilItResolves(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "prometheus-alertmanager")
	in := newInstall(t, "").serve()
	alertmanager := startAlertmanager(t, program, in.owner.URL, strings.TrimSpace(in.run("key", "create", "alerts", "--role", "app")))
	began := time.Now().Add(-time.Minute)
	raise := func(name, host string, ends time.Time) {
		answer, err := alertmanager.Open(t.Context(), "POST", "/api/v2/alerts", []map[string]any{{
			"labels": map[string]string{"alertname": name, "host": host}, "startsAt": began, "endsAt": ends,
			"annotations": map[string]string{"summary": "/mnt/my_photos > 95%"},
		}})
		if err != nil {
			t.Fatal(err)
		}
		_ = answer.Close()
	}
	needs := func() []messages.Need { return nodetest.Items[messages.Need](t, in.owner, "/v1/attention") }
	later := began.Add(time.Hour)

	raise("DiskFull", "nas", later)
	nodetest.Eventually(t, "a repeat has folded", func() bool { open := needs(); return len(open) == 1 && open[0].Count > 1 })
	raise("DiskFull", "pi", later)
	raise("Backup", "nas", later)
	nodetest.Eventually(t, "both groups are told", func() bool {
		open := needs()
		return len(open) == 2 && strings.HasPrefix(open[0].Text, "2 alerts: ") && strings.Contains(open[0].Text, "/mnt/my_photos > 95% (host=pi)")
	})
	raise("DiskFull", "nas", time.Now())
	raise("DiskFull", "pi", time.Now())
	nodetest.Eventually(t, "the group has cleared", func() bool { open := needs(); return len(open) == 1 && open[0].Name == "Backup" })
	if rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows"); len(rows) != 2 {
		t.Errorf("two groups made these lines: %+v", rows)
	}
}
