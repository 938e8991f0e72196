// Package worker is the worker's side of Coop: its calls to the node, the same
// as MCP tools, and a loop that hands items to any command.
package worker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

var errRetired = errors.New("enroll again to go on")

// Session makes a worker's calls under one session name.
type Session struct {
	// Find is called for each request, because a node that restarts may have a new port.
	Find func() (*client.Client, error)
	Name string
}

func send[T any](ctx context.Context, s Session, method, path string, body any) (T, error) {
	node, err := s.Find()
	if err != nil {
		var none T
		return none, err
	}
	return client.Do[T](ctx, node, method, path, body)
}

// Enroll returns the session's enrollment, the same one each time until it is retired.
func (s Session) Enroll(ctx context.Context) (messages.Enrollment, error) {
	enrollment, err := send[messages.Enrollment](ctx, s, http.MethodPost, "/v1/coop/enrollments", map[string]string{"session": s.Name})
	if client.StatusOf(err) == http.StatusForbidden {
		err = fmt.Errorf("%w; set PIPPA_KEY to what `pippa key create NAME --role worker` prints", err)
	}
	return enrollment, err
}

func asEnrolled[T any](ctx context.Context, s Session, method, suffix string, body any) (T, error) {
	enrollment, err := s.Enroll(ctx)
	if err != nil {
		var none T
		return none, err
	}
	return send[T](ctx, s, method, client.Path("/v1/coop/enrollments/%s", enrollment.ID)+suffix, body)
}

// Leave retires the session's enrollment, which must hold nothing.
func (s Session) Leave(ctx context.Context) (messages.Enrollment, error) {
	return asEnrolled[messages.Enrollment](ctx, s, http.MethodDelete, "", nil)
}

// Held lists the items that the session holds, each with the end of its history.
func (s Session) Held(ctx context.Context) ([]messages.ItemDetail, error) {
	enrollment, err := s.Enroll(ctx)
	var held []messages.ItemDetail
	for after := messages.ItemID(""); err == nil && len(held) < enrollment.Holds; {
		var page client.List[messages.ItemDetail]
		page, err = send[client.List[messages.ItemDetail]](ctx, s, http.MethodGet, "/v1/coop/items?state=held&after="+string(after), nil)
		if len(page.Items) == 0 {
			break
		}
		for _, item := range page.Items {
			if item.Binding != nil && item.Obligation != nil && item.Binding.Enrollment == enrollment.ID {
				held = append(held, item)
			}
			after = item.ID
		}
	}
	return held, err
}

// Claim takes the item or, with none named, the oldest that is ready.
func (s Session) Claim(ctx context.Context, item messages.ItemID) (messages.Binding, error) {
	return asEnrolled[messages.Binding](ctx, s, http.MethodPost, "/claim", map[string]messages.ItemID{"item_id": item})
}

// Inbox returns the envelopes not yet accepted, after waiting for a new one or, if orReady, for work to claim.
func (s Session) Inbox(ctx context.Context, wait time.Duration, orReady bool) (client.List[messages.Envelope], error) {
	return asEnrolled[client.List[messages.Envelope]](ctx, s, http.MethodGet, fmt.Sprintf("/inbox?wait=%s&or_ready=%t", wait, orReady), nil)
}

// Accept says that the worker works to this revision.
func (s Session) Accept(ctx context.Context, binding messages.BindingID, generation, revision int) (messages.Binding, error) {
	return send[messages.Binding](ctx, s, http.MethodPost, client.Path("/v1/coop/bindings/%s/accept", binding),
		map[string]int{"generation": generation, "revision": revision})
}

// Report sends the worker's report on an item that it holds.
func (s Session) Report(ctx context.Context, item messages.ItemID, report messages.NewWorkReport) (messages.WorkReport, error) {
	return send[messages.WorkReport](ctx, s, http.MethodPost, client.Path("/v1/coop/items/%s/reports", item), report)
}

// Item reads an item with its history.
func (s Session) Item(ctx context.Context, id messages.ItemID) (messages.ItemDetail, error) {
	return send[messages.ItemDetail](ctx, s, http.MethodGet, client.Path("/v1/coop/items/%s", id), nil)
}

// Add opens an item.
func (s Session) Add(ctx context.Context, item messages.NewItem) (messages.ItemDetail, error) {
	return send[messages.ItemDetail](ctx, s, http.MethodPost, "/v1/coop/items", item)
}

// Reply writes on an item.
func (s Session) Reply(ctx context.Context, id messages.ItemID, text string) (messages.ItemReply, error) {
	return send[messages.ItemReply](ctx, s, http.MethodPost, client.Path("/v1/coop/items/%s/replies", id), map[string]string{"text": text})
}
