package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

type answer struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    string
}

func request(tb testing.TB, client *http.Client, method, link, key string) answer {
	tb.Helper()
	r, err := http.NewRequestWithContext(tb.Context(), method, link, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if key != "" {
		r.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := client.Do(r)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		tb.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, response.Cookies(), string(body)}
}

func get(tb testing.TB, node *nodetest.Node, path string) answer {
	tb.Helper()
	return request(tb, http.DefaultClient, "GET", node.URL+path, node.Owner.Key)
}

// fill writes a conversation that no actor has opened.
func fill(tb testing.TB, node *nodetest.Node, id messages.ConversationID, rows messages.Seq, text string) {
	tb.Helper()
	batch := node.Store.Batch()
	for seq := range rows {
		row := messages.Row{Conversation: id, Seq: seq + 1, Kind: messages.RowAssistant, Text: text, At: time.Now()}
		if seq%2 == 0 {
			row.Kind, row.Origin = messages.RowUser, messages.FromOwner
		}
		persistence.AppendRow(batch, row)
	}
	persistence.Conversations.Put(batch, messages.Conversation{ID: id, Rows: rows})
	if err := batch.Commit(); err != nil {
		tb.Fatal(err)
	}
}

func TestASignInLinkWorksOnce(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	link := node.NewSignInLink().URL
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	owner := &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if checked := request(t, owner, "HEAD", link, ""); len(checked.cookies) > 0 {
		t.Error("a HEAD request was signed in")
	}
	first := request(t, owner, "GET", link, "")
	if len(first.cookies) != 1 || !first.cookies[0].HttpOnly || first.cookies[0].SameSite != http.SameSiteLaxMode || first.header.Get("Location") != "/" {
		t.Fatalf("signing in answered %d %v", first.status, first.header)
	}
	if home := request(t, owner, "GET", node.URL, ""); home.status != http.StatusOK {
		t.Errorf("with the cookie, / answered %d", home.status)
	}
	if again := request(t, owner, "GET", link, ""); again.status != http.StatusSeeOther {
		t.Errorf("the signed-in browser's second visit answered %d", again.status)
	}
	other := request(t, http.DefaultClient, "GET", link, "")
	if other.status != http.StatusUnauthorized || len(other.cookies) > 0 || !strings.Contains(other.body, "pippa open") {
		t.Errorf("a spent link answered %d: %s", other.status, other.body)
	}
}

func TestPagesAreTheOwnersAlone(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	app := node.As(messages.Caller{Name: "tidings", Role: messages.RoleApp, SpeaksForOwner: true})
	for _, path := range []string{
		"/", "/c", "/c/master", "/c/coop:chief:main", "/needs", "/jobs", "/add-job", "/coop", "/coop/items",
		"/parts/c/master", "/parts/needs", "/parts/needs-count", "/needs/storm", "/needs/closed", "/parts/fires", "/parts/coop",
	} {
		for key, want := range map[string]int{"": 401, "wrong": 401, app.Key: 403, node.Owner.Key: 200} {
			got := request(t, http.DefaultClient, "GET", node.URL+path, key)
			if got.status != want {
				t.Errorf("%s answered %d, want %d", path, got.status, want)
			}
			if policy := got.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s has the policy %q", path, policy)
			}
		}
	}
}

func TestAWrongAddressSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	for path, want := range map[string]string{
		"/nowhere": "no page", "/c/nobody": "no conversation", "/c/master/7": "no such row", "/c/master/x": "no such row",
		"/c/cron:job:a?run=run-1": "no run", "/jobs/a": "no job", "/jobs/a/edit": "no job", "/coop/items/%3Cb%3E": "&lt;b&gt;",
	} {
		if got := get(t, node, path); got.status != http.StatusNotFound || !strings.Contains(got.body, want) {
			t.Errorf("%s answered %d without %q", path, got.status, want)
		}
	}
}

func TestTimesAreInTheOwnersZone(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "timezone: Asia/Seoul\n")
	got := get(t, node, "/parts/fires?schedule=at+2099-03-01T09:00&timezone=UTC").body
	if !strings.Contains(got, ">1 Mar 2099 09:00 UTC</time> (18:00 KST)") {
		t.Errorf("09:00 UTC is shown as %s", got)
	}
}

func TestALongRowIsCutAndCanBeReadWhole(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	fill(t, node, "long", 2, strings.Repeat("한글 ", 100_000)+"THE END")
	if got := get(t, node, "/c/long").body; strings.Contains(got, "THE END") || strings.Contains(got, "\uFFFD") || !strings.Contains(got, `href="/c/long/2"`) {
		t.Error("the row is not cut cleanly, with a link to the rest")
	}
	if !strings.Contains(get(t, node, "/c/long/2").body, "THE END") {
		t.Error("the row's own page is cut too")
	}
}
