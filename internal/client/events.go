package client

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
)

// Event is one server-sent event. Its data is JSON.
type Event struct {
	ID   string
	Name string
	Data []byte
}

// Events is an open stream of events.
type Events struct {
	io.Closer
	lines *bufio.Reader
}

// Events subscribes. Nothing that happens after it returns is missed.
func (c *Client) Events(ctx context.Context, query url.Values) (*Events, error) {
	return c.Stream(ctx, "/v1/events?"+query.Encode())
}

// Stream opens any route that sends events.
func (c *Client) Stream(ctx context.Context, path string) (*Events, error) {
	stream, err := c.Open(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	return &Events{Closer: stream, lines: bufio.NewReader(stream)}, nil
}

// Next waits for the next event.
func (e *Events) Next() (Event, error) {
	var event Event
	for {
		line, err := e.lines.ReadBytes('\n')
		if err != nil {
			return Event{}, err
		}
		field, value, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(": "))
		switch string(field) {
		case "id":
			event.ID = string(value)
		case "event":
			event.Name = string(value)
		case "data":
			event.Data = value
		case "":
			if event.Data != nil {
				return event, nil
			}
		}
	}
}
