// Command floor does the least that Pippa's promises allow, for the speed table
// to compare a node with. It opens the store in the directory that it is given,
// prints its address, and serves until it is killed.
package main

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
)

type floor struct {
	db     *pebble.DB
	model  *http.Client
	script atomic.Pointer[script]
	rows   atomic.Uint64
}

// script is the model calls of a node's turns, byte for byte. The floor does not even have to build them.
type script struct {
	url   string
	turns [][][]byte
	next  atomic.Uint64
}

type quiet struct{ pebble.Logger }

func (quiet) Infof(string, ...any) {}

func main() {
	db, err := pebble.Open(os.Args[1], &pebble.Options{Logger: quiet{pebble.DefaultLogger}})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	f := &floor{db: db, model: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, WriteBufferSize: 64 << 10}}}
	handle("PUT /script", f.learn)
	handle("POST /v1/conversations/{id}/turns", f.turn)
	handle("POST /v1/reports", f.report)
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}

func handle(pattern string, answer func(*http.Request) (string, error)) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		reply, err := answer(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"state": "done", "reply": reply})
	})
}

func (f *floor) learn(r *http.Request) (string, error) {
	learnt := &script{url: r.URL.Query().Get("model")}
	f.script.Store(learnt)
	return "", gob.NewDecoder(r.Body).Decode(&learnt.turns)
}

func (f *floor) commit(value []byte) error {
	return f.db.Set(fmt.Appendf(nil, "floor/%016d", f.rows.Add(1)), value, pebble.Sync)
}

func (f *floor) report(r *http.Request) (string, error) {
	body, err := io.ReadAll(r.Body)
	return "", errors.Join(err, f.commit(body))
}

// turn syncs what was said, and then each answer: one, or more in a turn that wrote a summary.
func (f *floor) turn(r *http.Request) (string, error) {
	if _, err := f.report(r); err != nil {
		return "", err
	}
	known := f.script.Load()
	var answer []byte
	for _, call := range known.turns[(known.next.Add(1)-1)%uint64(len(known.turns))] {
		response, err := f.model.Post(known.url, "application/json", bytes.NewReader(call))
		if err != nil {
			return "", err
		}
		answer, err = io.ReadAll(response.Body)
		if err := errors.Join(err, response.Body.Close(), f.commit(answer)); err != nil {
			return "", err
		}
	}
	return string(answer), nil
}
