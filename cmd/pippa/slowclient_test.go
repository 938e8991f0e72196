package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

var goroutinesLine = regexp.MustCompile(`(?m)^go_goroutines (\d+)$`)

func (in *install) goroutines() int {
	in.tb.Helper()
	body, err := in.owner.Open(in.tb.Context(), http.MethodGet, "/metrics", nil)
	if err != nil {
		in.tb.Fatal(err)
	}
	defer body.Close()
	scraped, _ := io.ReadAll(body)
	count, _ := strconv.Atoi(string(goroutinesLine.FindSubmatch(scraped)[1]))
	return count
}

// stall sends the start of a request, and then neither writes, reads nor hangs up.
func (in *install) stall(start string) {
	in.tb.Helper()
	connection, err := new(net.Dialer).DialContext(in.tb.Context(), "tcp", strings.TrimPrefix(in.owner.URL, "http://"))
	if err != nil {
		in.tb.Fatal(err)
	}
	in.tb.Cleanup(func() { _ = connection.Close() })
	if _, err := io.WriteString(connection, start); err != nil {
		in.tb.Fatal(err)
	}
}

func TestStalledClientsAreDroppedAndAPatientOneIsNot(t *testing.T) {
	const eachKind = 10
	release := make(chan struct{})
	model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
		select {
		case <-release:
		case <-request.Done:
		}
		return modeltest.Reply{Text: "At last."}
	})
	in := newInstall(t, model.Config()).serve()
	// Together these are more than a socket's buffers hold.
	for i := range 10 {
		report := reportCmd{Name: fmt.Sprint("r", i), Status: messages.Success, Summary: "Long", Body: strings.Repeat("x", 1_000_000)}
		nodetest.Call[messages.Posted](t, in.owner, http.MethodPost, "/v1/reports", report)
	}
	patient := in.start("say", "Take your time.")
	nodetest.Eventually(t, "the model is asked", func() bool { return len(model.Requests()) == 1 })

	before := in.goroutines()
	headers := " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + in.owner.Key + "\r\n"
	for range eachKind {
		in.stall("GET /v1/jobs" + headers)
		in.stall("POST /v1/reports" + headers + "Content-Length: 1000\r\n\r\n{")
		in.stall("POST /v1/reports HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n{")
		in.stall("GET /v1/events" + headers + "Last-Event-ID: 0\r\n\r\n")
	}
	nodetest.Eventually(t, "the node serves them", func() bool { return in.goroutines() >= before+3*eachKind })

	// The node's half a minute of patience passes while the other tests run.
	t.Parallel()
	nodetest.Eventually(t, "the node has dropped them", func() bool { return in.goroutines() < before+eachKind/2 })
	close(release)
	if status := patient.wait(); status != 0 || !strings.Contains(patient.stdout.String(), "At last.") {
		t.Errorf("say exited with %d: %s%s", status, patient.stdout.String(), patient.stderr.String())
	}
}
