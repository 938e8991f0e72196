package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// heartbeat keeps proxies from closing a quiet stream, and finds clients that have gone.
const heartbeat = 20 * time.Second

func (s *server) eventRoutes() {
	register(s, "GET /v1/events",
		"Server-sent events: row (resumable by id), text, turn, approval and changed", ownerOnly, s.streamEvents)
}

type eventsQuery struct {
	LastEventID  string                  `header:"Last-Event-ID" doc:"Resume after this row event"`
	After        string                  `query:"after" doc:"The same, for a first connection"`
	Conversation messages.ConversationID `query:"conversation" doc:"Leave out other conversations' rows, text and turns"`
	Heartbeat    int                     `query:"heartbeat" minimum:"1" maximum:"20" doc:"Send a heartbeat event every so many seconds, for a client that cannot see comments"`
}

func (s *server) streamEvents(_ context.Context, in *eventsQuery) (*huma.StreamResponse, error) {
	position := s.Store.FeedPosition()
	for _, given := range []string{in.After, in.LastEventID} {
		if given == "" {
			continue
		}
		resume, err := strconv.ParseUint(given, 10, 64)
		if err != nil {
			return nil, messages.Invalid.Errorf("%q is not the id of an event", given)
		}
		// An id past the newest row was given out before the store was restored from a backup.
		position = min(resume, s.Store.FeedPosition())
	}
	return stream(func(w http.ResponseWriter, r *http.Request) {
		out := &eventStream{w: w, store: s.Store, only: in.Conversation, position: position, beatSeconds: in.Heartbeat}
		events, cancel := s.Hub.Subscribe(func(event messages.Event) bool {
			return event.Text == nil || out.covers(event.Text.Conversation)
		})
		defer cancel()
		out.run(r.Context(), events)
	}), nil
}

// eventStream is one subscriber. Rows come from the store's feed and not from
// the hub, so a stream that resumes has no gap and no repeat.
type eventStream struct {
	w        http.ResponseWriter
	store    *persistence.Store
	only     messages.ConversationID
	position uint64
	// beatSeconds is zero unless the client asked for heartbeats as events.
	beatSeconds int
	err         error
}

func (e *eventStream) covers(id messages.ConversationID) bool { return e.only == "" || e.only == id }

func (e *eventStream) begin() {
	e.w.Header().Set("Content-Type", "text/event-stream")
	e.w.Header().Set("Cache-Control", "no-store")
	e.w.Header().Set("X-Accel-Buffering", "no")
}

func (e *eventStream) run(ctx context.Context, events <-chan messages.Event) {
	e.begin()
	// The id gives a browser a place to resume from before any row has come.
	e.printf("retry: 1000\nid: %d\n\n", e.position)
	e.rowsThrough(e.store.FeedPosition())
	beat := time.NewTicker(cmp.Or(time.Duration(e.beatSeconds)*time.Second, heartbeat))
	defer beat.Stop()
	for e.err == nil {
		if len(events) == 0 {
			e.err = http.NewResponseController(e.w).Flush()
		}
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
			e.beat()
		case event, open := <-events:
			switch {
			case !open:
				return
			case event.Text != nil:
				e.send("text", event.Text)
			default:
				e.commit(event.Commit)
			}
		}
	}
}

func (e *eventStream) beat() {
	if e.beatSeconds == 0 {
		e.printf(": alive\n\n")
		return
	}
	e.send("heartbeat", struct{}{})
}

type changedTables struct {
	Tables []string `json:"tables"`
}

func (e *eventStream) commit(commit *messages.Commit) {
	e.rowsThrough(commit.Feed)
	var changed changedTables
	for _, change := range commit.Changes {
		switch record := change.Record.(type) {
		case messages.Turn:
			if e.covers(record.Conversation) {
				e.send("turn", record)
			}
		case messages.Approval:
			if !change.Deleted && e.covers(record.Conversation) {
				e.send("approval", record)
			}
		}
		if !slices.Contains(changed.Tables, change.Table) {
			changed.Tables = append(changed.Tables, change.Table)
		}
	}
	e.send("changed", changed)
}

// rowsThrough reads in pages, so that a slow client holds no iterator open.
func (e *eventStream) rowsThrough(last uint64) {
	const page = 16
	type placed struct {
		position uint64
		row      messages.Row
	}
	for e.position < last && e.err == nil {
		var rows []placed
		through := min(last, e.position+page)
		for position, row := range persistence.Feed(e.store, e.position, through) {
			if e.covers(row.Conversation) {
				rows = append(rows, placed{position, row})
			}
		}
		for _, next := range rows {
			e.printf("id: %d\n", next.position)
			e.send("row", next.row)
		}
		e.position = through
	}
}

func (e *eventStream) send(name string, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		e.err = err
	}
	e.printf("event: %s\ndata: %s\n\n", name, data)
}

func (e *eventStream) printf(format string, args ...any) {
	if e.err == nil {
		_, e.err = fmt.Fprintf(e.w, format, args...)
	}
}
