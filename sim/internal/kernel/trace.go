package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash"
	"io"
	"time"
)

// Entry is one line of a trace.
type Entry struct {
	Elapsed float64   `json:"elapsed_seconds"`
	Wall    time.Time `json:"at"`
	Kind    string    `json:"kind"`
	Detail  any       `json:"detail,omitempty"`
}

// Trace hashes all that happens: every entry, and the time of every event.
type Trace struct {
	// Unhashed leaves the entries out of the hash, and writes none.
	Unhashed bool

	sum      hash.Hash
	lines    *json.Encoder
	watchers []func(Entry)
	scratch  [8]byte
	err      error
}

// NewTrace also writes entries to out as JSON Lines, unless that is nil, and shows them to the watchers.
func NewTrace(out io.Writer, watchers ...func(Entry)) *Trace {
	t := &Trace{sum: sha256.New(), watchers: watchers}
	var to io.Writer = t.sum
	if out != nil {
		to = io.MultiWriter(t.sum, out)
	}
	t.lines = json.NewEncoder(to)
	t.lines.SetEscapeHTML(false)
	return t
}

func (t *Trace) tick(elapsed time.Duration) {
	binary.BigEndian.PutUint64(t.scratch[:], uint64(elapsed))
	t.sum.Write(t.scratch[:])
}

func (t *Trace) record(entry Entry) {
	if !t.Unhashed && t.err == nil {
		t.err = t.lines.Encode(entry)
	}
	for _, watch := range t.watchers {
		watch(entry)
	}
}

// Hash identifies the trace so far. The error is the first from writing it.
func (t *Trace) Hash() (string, error) { return hex.EncodeToString(t.sum.Sum(nil)[:16]), t.err }
