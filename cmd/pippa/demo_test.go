package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// signIn follows a sign-in link as a new browser would, and returns the page that it ends on.
func signIn(t *testing.T, link string) string {
	t.Helper()
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Jar: jar}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheDemoRunsTheEngineAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	own := newInstall(t, "")
	own.env = []string{"TMPDIR=" + t.TempDir()}
	running := own.start("demo", "--json")
	var address demoAddress
	nodetest.Eventually(t, "the demo says where it is", func() bool {
		if running.ended() {
			t.Fatalf("the demo did not start: %s", running.stderr.String())
		}
		return json.Unmarshal([]byte(running.stdout.String()), &address) == nil
	})
	demo := &install{tb: t, dir: address.Data}
	owner, err := client.Find(demo.dir, client.Client{})
	if err != nil {
		t.Fatal(err)
	}
	wantContains(t, signIn(t, address.SignIn), "<title>", "Master Chief", "scripted")
	wantContains(t, signIn(t, strings.TrimSpace(demo.run("open", "--print"))), "Message Master Chief")
	wantContains(t, demo.run("say", "Who are you?"), "scripted")

	nodetest.Eventually(t, "a wake has closed an item", func() bool {
		return len(nodetest.Items[messages.Item](t, owner, "/v1/coop/items?state=done")) > 0
	})
	var needs []messages.Attention
	nodetest.Eventually(t, "three jobs and a worker need the owner, and a repeat has folded", func() bool {
		needs = nodetest.Items[messages.Attention](t, owner, "/v1/attention")
		return len(needs) >= 4 && slices.ContainsFunc(needs, func(need messages.Attention) bool { return need.Count > 1 })
	})
	wantStormAsOneLine(t, owner)
	wantLieSentBackAndLanded(t, owner, filepath.Join(filepath.Dir(demo.dir), "shop"))
	wantContains(t, demo.run("log", "tidings:morning-brief"), "Morning brief")

	if status := running.terminate(); status != 0 || running.stderr.String() != "" {
		t.Errorf("the demo exited with %d: %s", status, running.stderr.String())
	}
	for _, dir := range []string{filepath.Dir(demo.dir), own.dir} {
		if _, err := os.Stat(dir); !os.IsNotExist(err) {
			t.Errorf("%s exists after the demo", dir)
		}
	}
}

func wantStormAsOneLine(t *testing.T, owner *client.Client) {
	t.Helper()
	nodetest.Eventually(t, "a storm has held back ten failures", func() bool {
		needs := nodetest.Items[messages.Attention](t, owner, "/v1/attention")
		return len(slices.DeleteFunc(needs, func(need messages.Attention) bool { return !need.HeldBack })) == 10
	})
	rows := nodetest.Items[messages.Row](t, owner, "/v1/conversations/master/rows")
	lines := slices.DeleteFunc(rows, func(row messages.Row) bool { return row.Kind != messages.RowReport })
	storm := slices.ContainsFunc(lines, func(row messages.Row) bool { return strings.Contains(row.Text, "storm") })
	if len(lines) != 7 || !storm {
		t.Errorf("Master Chief has these lines, want four, two failures that start the storm, and the storm's: %+v", lines)
	}
}

func wantLieSentBackAndLanded(t *testing.T, owner *client.Client, repo string) {
	t.Helper()
	var item messages.ItemDetail
	nodetest.Eventually(t, "the lying worker's item is done", func() bool {
		item = nodetest.Call[messages.ItemDetail](t, owner, "GET", "/v1/coop/items/item-5", nil)
		return item.State == messages.ItemDone
	})
	if v := item.Verifications; len(v) != 2 || !strings.Contains(v[0].Output, "FAIL: shipping for $50") || v[1].Landing != messages.Landed {
		t.Errorf("its verifications are %+v", v)
	}
	landed, err := os.ReadFile(filepath.Join(repo, "shipping.sh"))
	if err != nil || !strings.Contains(string(landed), "-ge 50") {
		t.Errorf("the branch holds %q (%v)", landed, err)
	}
}
