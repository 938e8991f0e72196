package node_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// send makes a request with these header names and values, and returns the status and the answer.
func (f *fixture) send(method, path string, payload io.Reader, header ...string) (int, string) {
	f.t.Helper()
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.URL+path, payload)
	if err != nil {
		f.t.Fatal(err)
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		f.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if kind := response.Header.Get("Content-Type"); response.StatusCode >= 400 && kind != "application/problem+json" {
		f.t.Errorf("%s %s gave %d as %s", method, path, response.StatusCode, kind)
	}
	return response.StatusCode, string(answer)
}

func (f *fixture) wantStatus(want int, method, path string, header ...string) {
	f.t.Helper()
	if got, answer := f.send(method, path, nil, header...); got != want {
		f.t.Errorf("%s %s with %q gave %d, want %d: %s", method, path, header, got, want, answer)
	}
}

func bearer(key string) []string { return []string{"Authorization", "Bearer " + key} }

func TestEveryRouteNeedsTheRightKey(t *testing.T) {
	f := startWith(t, "", nil)
	scraper := f.As(messages.Caller{Name: "prometheus", Role: messages.RoleMetrics})
	var spec struct {
		Paths map[string]map[string]json.RawMessage
	}
	_, described := f.send("GET", "/openapi.json", nil)
	if err := json.Unmarshal([]byte(described), &spec); err != nil || len(spec.Paths) < 30 {
		t.Fatalf("%d paths: %v", len(spec.Paths), err)
	}
	for pattern, operations := range spec.Paths {
		path := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "x")
		for method := range operations {
			method = strings.ToUpper(method)
			if !strings.HasPrefix(path, "/v1/") {
				continue
			}
			f.wantStatus(401, method, path)
			f.wantStatus(401, method, path, bearer("wrong")...)
			f.wantStatus(403, method, path, bearer(scraper.Key)...)
			if !strings.HasPrefix(path, "/v1/coop/wakes") {
				f.wantStatus(403, method, path, bearer(f.Keys.Coop)...)
			}
		}
	}
	f.wantStatus(200, "GET", "/healthz")
	f.wantStatus(200, "GET", "/readyz")
	f.wantStatus(401, "GET", "/metrics")
	f.wantStatus(200, "GET", "/metrics", bearer(scraper.Key)...)
	nodetest.Call[body](t, f.Owner, "DELETE", "/v1/keys/prometheus", nil)
	f.wantStatus(401, "GET", "/metrics", bearer(scraper.Key)...)
	f.wantRefusal(f.Owner, "/v1/keys", body{"name": "cron", "role": "app"}, 422, "Pippa's own")
}

func TestForeignHostsAndOriginsGetNothing(t *testing.T) {
	f := startWith(t, "public_url: https://pippa.example.net\n", nil)
	key := bearer(f.Keys.Owner)
	f.wantStatus(403, "GET", "/v1/attention", append(key, "Host", "evil.example")...)
	f.wantStatus(403, "GET", "/healthz", "Host", "evil.example")
	f.wantStatus(200, "GET", "/v1/attention", append(key, "Host", "pippa.example.net")...)
	f.wantStatus(401, "GET", "/v1/attention", "X-Forwarded-For", "127.0.0.1")

	code := f.Keys.NewSignInCode()
	cookie, _ := f.Keys.SignIn(code)
	f.Restart()
	if _, err := f.Keys.SignIn(code); err == nil {
		t.Error("a sign-in code worked twice")
	}
	signedIn := cookie.Name + "=" + cookie.Value
	f.wantStatus(200, "POST", "/v1/sign-in-links", "Cookie", signedIn, "Origin", f.URL)
	f.wantStatus(403, "POST", "/v1/sign-in-links", "Cookie", signedIn, "Origin", "https://evil.example")
	f.wantStatus(401, "GET", "/v1/attention", "Cookie", cookie.Name+"=9"+cookie.Value)
}

func TestABodyJustBelowAndAboveItsLimit(t *testing.T) {
	f := startWith(t, "", modeltest.Say("ok"))
	sized := func(size int) io.Reader {
		return strings.NewReader(`{"text":"` + strings.Repeat("a", size-len(`{"text":""}`)) + `"}`)
	}
	// A reader of unknown length is sent in chunks.
	for _, payload := range []io.Reader{sized(1<<20 + 1), io.MultiReader(sized(1<<20 + 1))} {
		if status, answer := f.send("POST", masterTurns, payload, bearer(f.Keys.Owner)...); status != 413 || !strings.Contains(answer, "1 MiB") {
			t.Errorf("above the limit: %d %s", status, answer)
		}
	}
	if status, answer := f.send("POST", masterTurns+"?wait=true", sized(1<<20), bearer(f.Keys.Owner)...); status != 200 {
		t.Errorf("at the limit: %d %.200s", status, answer)
	}
	f.wantKinds(messages.Master, "user assistant")
	f.wantRefusal(f.Owner, masterTurns, body{"txet": "hi"}, 422, "txet")
}

func TestRowsArePaged(t *testing.T) {
	f := startWith(t, "", modeltest.Say("ok"))
	for range 3 {
		f.say("hi")
	}
	for query, want := range map[string]string{
		"limit=2": "[1 2]", "after=4": "[5 6]", "before=5&limit=2": "[3 4]", "after=1&before=4": "[2 3]", "newest=true&limit=1": "[6]", "after=6": "[]",
	} {
		var seqs []messages.Seq
		for _, row := range nodetest.Items[messages.Row](t, f.Owner, "/v1/conversations/master/rows?"+query) {
			seqs = append(seqs, row.Seq)
		}
		if fmt.Sprint(seqs) != want {
			t.Errorf("%s gave %v, want %s", query, seqs, want)
		}
	}
	f.wantStatus(422, "GET", "/v1/conversations/master/rows?limit=1001", bearer(f.Keys.Owner)...)
	f.wantStatus(404, "GET", "/v1/conversations/nowhere/rows", bearer(f.Keys.Owner)...)
}

// listen reads until it has so many rows, and returns the names of the text and row events, and the last id.
func (f *fixture) listen(events *client.Events, rows int) (heard, lastID string) {
	f.t.Helper()
	defer events.Close()
	for rows > 0 {
		event, err := events.Next()
		if err != nil {
			f.t.Fatal(err)
		}
		var data struct{ Text string }
		if err := json.Unmarshal(event.Data, &data); err != nil {
			f.t.Fatal(err)
		}
		if event.Name == "row" {
			rows, lastID = rows-1, event.ID
		}
		if event.Name == "row" || event.Name == "text" {
			heard += event.Name + ":" + data.Text + " "
		}
	}
	return heard, lastID
}

func (f *fixture) subscribe(ctx context.Context, query url.Values) *client.Events {
	f.t.Helper()
	events, err := f.Owner.Events(ctx, query)
	if err != nil {
		f.t.Fatal(err)
	}
	return events
}

func TestEventsStreamAndResumeAcrossARestart(t *testing.T) {
	f := startWith(t, "", func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "ab", ChunkRunes: 1} })
	events := f.subscribe(t.Context(), nil)
	f.say("one")
	heard, lastID := f.listen(events, 2)
	if heard != "row:one text:a text:b row:ab " {
		t.Errorf("heard %q", heard)
	}
	f.say("two")
	f.Restart()
	if heard, _ := f.listen(f.subscribe(t.Context(), url.Values{"after": {lastID}}), 2); heard != "row:two row:ab " {
		t.Errorf("after resuming, heard %q", heard)
	}
}

// It is not parallel, because it looks at every goroutine of the process.
func TestAbandonedClientsLeaveNothingBehind(t *testing.T) {
	model := modeltest.New(t, hangOn("slow"))
	f := &fixture{Node: nodetest.Start(t, model.Config()), t: t, model: model}
	slow := f.submit("slow")
	f.modelHasBeenAsked(1)
	before := goleak.IgnoreCurrent()

	ctx, leave := context.WithCancel(t.Context())
	for range 20 {
		go func() { _, _ = client.Get[body](ctx, f.Owner, client.Path("/v1/turns/%s?wait=true", slow.ID)) }()
		f.subscribe(ctx, nil)
	}
	leave()
	nodetest.Eventually(t, "their goroutines end", func() bool {
		http.DefaultClient.CloseIdleConnections()
		return goleak.Find(before) == nil
	})
}
