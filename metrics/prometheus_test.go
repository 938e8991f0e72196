package metrics_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
	"github.com/pippa-runtime/pippa/messages"
)

var (
	metricName = regexp.MustCompile(`pippa_[a-z_]+`)
	listening  = regexp.MustCompile(`"Listening on".* address=(127\.0\.0\.1:\d+)`)
)

func TestAlertRules(t *testing.T) {
	t.Parallel()
	promtool := exec.CommandContext(t.Context(), testenv.Program(t, "promtool"), "test", "rules", "testdata/alerts_test.yml")
	if output, err := promtool.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestPrometheusFillsTheDashboardAndSeesAFlood(t *testing.T) {
	t.Parallel()
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(hook.Close)
	node := nodetest.Start(t, modeltest.New(t, modeltest.Say("Hi.")).Config()+fmt.Sprintf(`
channels: {webhook: {url: %q}}
jobs: [{id: news, schedule: every 1s, command: echo Headlines, notify: webhook}]`, hook.URL))
	nodetest.Call[messages.Turn](t, node.Owner, http.MethodPost, "/v1/conversations/master/turns?wait=true", map[string]string{"text": "Hi."})
	prometheus := startPrometheus(t, node.As(messages.Caller{Name: "prometheus", Role: messages.RoleMetrics}))

	for _, query := range slices.Concat(dashboardQueries(t, node.URL), metricName.FindAllString(read(t, "alerts.yml"), -1)) {
		nodetest.Eventually(t, "there is data for "+query, func() bool { return seriesOf(t, prometheus, query) > 0 })
	}
	if seriesOf(t, prometheus, "ALERTS") > 0 {
		t.Error("a healthy node has an alert")
	}
	for i := range 21 {
		nodetest.Call[messages.Posted](t, node.Owner, http.MethodPost, "/v1/reports",
			map[string]string{"name": fmt.Sprint("script ", i), "status": "failed", "summary": "Broken"})
	}
	nodetest.Eventually(t, "the alert fires", func() bool {
		return seriesOf(t, prometheus, `ALERTS{alertname="PippaMasterChiefFlood", alertstate="firing"}`) == 1
	})
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// dashboardQueries fills in the variables as Grafana would.
func dashboardQueries(t *testing.T, nodeURL string) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	variables := strings.NewReplacer("$instance", strings.TrimPrefix(nodeURL, "http://"), "$__rate_interval", "1m")
	if err := json.Unmarshal([]byte(variables.Replace(read(t, "dashboard.json"))), &dashboard); err != nil || len(dashboard.Panels) == 0 {
		t.Fatal("the dashboard has no panels: ", err)
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	return queries
}

// startPrometheus runs the shipped config at a faster pace.
func startPrometheus(t *testing.T, scraped *client.Client) *client.Client {
	dir := t.TempDir()
	config := strings.NewReplacer("30s", "200ms", "127.0.0.1:7477", strings.TrimPrefix(scraped.URL, "http://")).Replace(read(t, "prometheus.yml"))
	for name, text := range map[string]string{"prometheus.yml": config, "alerts.yml": read(t, "alerts.yml"), "pippa.key": scraped.Key + "\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	server := exec.CommandContext(t.Context(), testenv.Program(t, "prometheus"),
		"--config.file", "prometheus.yml", "--storage.tsdb.path", "data", "--web.listen-address", "127.0.0.1:0")
	server.Dir, server.Stderr = dir, log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	var address []string
	nodetest.Eventually(t, "Prometheus is ready", func() bool {
		said := read(t, log.Name())
		address = listening.FindStringSubmatch(said)
		return address != nil && strings.Contains(said, "Server is ready")
	})
	return &client.Client{URL: "http://" + address[1]}
}

func seriesOf(t *testing.T, prometheus *client.Client, query string) int {
	t.Helper()
	type answer struct {
		Data struct{ Result []json.RawMessage }
	}
	return len(nodetest.Call[answer](t, prometheus, http.MethodGet, "/api/v1/query?query="+url.QueryEscape(query), nil).Data.Result)
}
