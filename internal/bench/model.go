package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
)

var (
	question = strings.Repeat("What is next? ", 7)
	// answer suits a job as well as the owner.
	answer = strings.Repeat("Nothing needs you today. ", 14) + "\n" + `CRON_OUTCOME: {"status": "success", "summary": "Fine."}`
)

// instantModel answers every call at once with the same stream, and does not parse it.
type instantModel struct {
	*httptest.Server

	mu        sync.Mutex
	calls     int
	recording bool
	recorded  [][]byte
}

func newInstantModel() *instantModel {
	stream := fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", answer)
	m := &instantModel{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		// A caller that hangs up shows as a failed turn.
		_, _ = body.ReadFrom(r.Body)
		m.mu.Lock()
		m.calls++
		if m.recording {
			m.recorded = append(m.recorded, body.Bytes())
		}
		m.mu.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, stream)
	}))
	return m
}

func (m *instantModel) callCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls
}

// record returns the calls that do caused.
func (m *instantModel) record(do func()) (calls [][]byte) {
	m.mu.Lock()
	m.recording = true
	m.mu.Unlock()
	do()
	m.mu.Lock()
	defer m.mu.Unlock()
	calls, m.recorded, m.recording = m.recorded, nil, false
	return calls
}

// teach gives the floor the calls that its next turns make.
func (m *instantModel) teach(floor *server, turns [][][]byte) {
	var script bytes.Buffer
	check(gob.NewEncoder(&script).Encode(turns))
	floor.send(http.MethodPut, "/script?model="+url.QueryEscape(m.URL), script.Bytes())
}
