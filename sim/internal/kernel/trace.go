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
	sum     hash.Hash
	lines   *json.Encoder
	watch   func(Entry)
	scratch [8]byte
	err     error
}

// NewTrace also writes entries to out as JSON Lines, and shows them to watch. Either may be nil.
func NewTrace(out io.Writer, watch func(Entry)) *Trace {
	t := &Trace{sum: sha256.New(), watch: watch}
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
	if err := t.lines.Encode(entry); t.err == nil {
		t.err = err
	}
	if t.watch != nil {
		t.watch(entry)
	}
}

// Hash identifies the trace so far. The error is the first from writing it.
func (t *Trace) Hash() (string, error) { return hex.EncodeToString(t.sum.Sum(nil)[:16]), t.err }
