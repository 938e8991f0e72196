package model

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
)

// eventReader builds an answer from one dialect's events.
type eventReader interface {
	// take reports whether the event was the stream's last.
	take(event []byte) (last bool, err error)
	// finished reports whether the server has said why the reply ended.
	finished() bool
	// end completes the answer, or says why it is none.
	end() error
}

// endMark closes an OpenAI stream. It is the one event that is not JSON.
const endMark = "[DONE]"

func readEvents(response *http.Response, reader eventReader) error {
	count, broke := 0, errClosedEarly
	for event, err := range events(response.Body) {
		if err != nil {
			broke = err
			break
		}
		count++
		last, err := reader.take(event)
		if err != nil {
			return err
		}
		if last {
			return reader.end()
		}
	}
	switch {
	case reader.finished():
		return reader.end()
	case count <= 1 && errors.Is(broke, errClosedEarly) && !isStream(response.Header):
		return errNoStream
	default:
		return broke
	}
}

func isStream(header http.Header) bool {
	kind := header.Get("Content-Type")
	return strings.Contains(kind, "event-stream") || strings.Contains(kind, "ndjson")
}

// events reads server-sent events, JSON Lines, or the one JSON object of a
// server that does not stream. An event is valid until the next is read.
func events(body io.Reader) iter.Seq2[[]byte, error] {
	buffered := bufio.NewReader(body)
	for {
		first, _, err := buffered.ReadRune()
		if err != nil {
			return func(yield func([]byte, error) bool) { yield(nil, err) }
		}
		if strings.ContainsRune("\ufeff \t\r\n", first) {
			continue
		}
		// This cannot fail straight after a read.
		_ = buffered.UnreadRune()
		if first == '{' {
			return jsonValues(buffered)
		}
		return sentEvents(buffered)
	}
}

func jsonValues(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		decoder := json.NewDecoder(body)
		for {
			var value json.RawMessage
			err := decoder.Decode(&value)
			if isA[*json.SyntaxError](err) {
				err = unreadable(err)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}

func sentEvents(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(body)
		// The body itself bounds a line.
		lines.Buffer(nil, maxStreamBytes)
		lines.Split(wholeLines)
		var event []byte
		for lines.Scan() {
			data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
			// Some servers put no blank line between events, so a first line that is whole ends its event.
			whole := isData && len(event) == 0 && (json.Valid(data) || string(bytes.TrimSpace(data)) == endMark)
			if isData {
				event = append(event, bytes.TrimSpace(data)...)
			}
			if len(event) > 0 && (whole || len(lines.Bytes()) == 0) {
				if !yield(event, nil) {
					return
				}
				event = event[:0]
			}
		}
		yield(nil, cmp.Or(lines.Err(), errClosedEarly))
	}
}

// wholeLines is [bufio.ScanLines] without a last line that was cut off.
func wholeLines(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) }

func decodeEvent(event []byte, into any) error {
	err := json.Unmarshal(event, into)
	if err != nil {
		return unreadable(err)
	}
	return nil
}

func unreadable(err error) error {
	return unusable{fmt.Errorf("the server sent an event that cannot be read: %w", err)}
}
