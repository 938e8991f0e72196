package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

func readServed(ctx context.Context, handler http.HandlerFunc) messages.Snapshot {
	server := httptest.NewServer(handler)
	defer server.Close()
	return Read(ctx, messages.Queue{Name: "herald", URL: server.URL + "/drafts?token=hush"})
}

func saying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func TestDraftsAtAURL(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]map[string]string{
		`[]`: {},
		"\uFEFF" + `[{"id":"d1","revision":3,"title":"x"},{"id":7,"revision":"ab"}]`: {"d1": "3", "7": "ab"},
		`[{"id":"d1","revision":9007199254740993},{"id":"d2","revision":"3"}]`:       {"d1": "9007199254740993", "d2": "3"},
	} {
		if got := readServed(t.Context(), saying(body)); got.Error != "" || !maps.Equal(got.Drafts, want) {
			t.Errorf("%s: got %+v", body, got)
		}
	}
}

func TestAnUnreadQueueIsNeverAnEmptyOne(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		handler http.HandlerFunc
		phrase  string
	}{
		{saying(""), "not a list"},
		{saying("null"), "not a list"},
		{saying(`{"drafts":[]}`), "not a list"},
		{saying(`[{"id":"d1","revision":1}`), "not a list"},
		{saying(`[{"id":"d1","revision":{}}]`), "not a list"},
		{saying(`[{"id":"d1"}]`), "draft 1 of its answer needs"},
		{saying(`[{"id":"d1","revision":1},{"id":"d1","revision":2}]`), "two revisions"},
		{saying("[" + strings.Repeat("{},", maxDrafts) + "{}]"), "limit of 10000"},
		{saying("[]" + strings.Repeat(" ", maxBodyBytes)), "limit of 16 MiB"},
		{func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "[]", http.StatusBadGateway) }, "HTTP 502"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "EOF"},
		{func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() }, "canceled"},
	} {
		if got := readServed(ctx, c.handler).Error; !strings.Contains(got, c.phrase) || strings.Contains(got, "hush") {
			t.Errorf("got the error %q, want %q and no token", got, c.phrase)
		}
	}
	if got := Read(t.Context(), messages.Queue{Dir: filepath.Join(t.TempDir(), "missing")}); got.Error == "" {
		t.Errorf("a missing directory gave %+v", got)
	}
}

func TestDraftsInADirectory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	if err := errors.Join(write("a.md", "one"), write("b.md", "two"), write(".DS_Store", ""), write("a.md~", ""),
		os.Mkdir(filepath.Join(dir, "sent"), 0o700), syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600)); err != nil {
		t.Fatal(err)
	}
	before := Read(t.Context(), messages.Queue{Dir: dir}).Drafts
	if err := errors.Join(write("a.md", "one"), write("b.md", "owt")); err != nil {
		t.Fatal(err)
	}
	after := Read(t.Context(), messages.Queue{Dir: dir}).Drafts
	if len(before) != 2 || before["a.md"] != after["a.md"] || before["b.md"] == after["b.md"] {
		t.Errorf("got %v and then %v, want two drafts of which only b.md was revised", before, after)
	}
}
