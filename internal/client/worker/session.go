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
	// Claims tells the node that the session looks for ready work by itself.
	Claims bool
}

func send[T any](ctx context.Context, s Session, method, path string, body any) (T, error) {
	node, err := s.Find()
	if err != nil {
		var none T
		return none, err
	}
	return client.Do[T](ctx, node, method, path, body)
}

// Enroll returns the session's enrollment, which is a new one if the last was retired.
func (s Session) Enroll(ctx context.Context) (messages.Enrollment, error) {
	return s.enroll(ctx, false)
}

// enrolled is for the calls that need an enrollment, none of which may bring a retired session back.
func (s Session) enrolled(ctx context.Context) (messages.Enrollment, error) {
	enrollment, err := s.enroll(ctx, true)
	if client.StatusOf(err) == http.StatusConflict {
		err = fmt.Errorf("%w; %w", err, errRetired)
	}
	return enrollment, err
}

func (s Session) enroll(ctx context.Context, unlessRetired bool) (messages.Enrollment, error) {
	if err := ctx.Err(); err != nil {
		return messages.Enrollment{}, err
	}
	// A request that a stop cut off could reach the ledger after Leave, and undo it. So it gets a moment to finish.
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	enrollment, err := send[messages.Enrollment](lingering, s, http.MethodPost, "/v1/coop/enrollments", struct {
		Session       string `json:"session"`
		Claims        bool   `json:"claims,omitempty"`
		UnlessRetired bool   `json:"unless_retired,omitempty"`
	}{s.Name, s.Claims, unlessRetired})
	if client.StatusOf(err) == http.StatusForbidden {
		err = fmt.Errorf("%w; set PIPPA_KEY to what `pippa key create NAME --role worker` prints", err)
	}
	return enrollment, err
}

func asEnrolled[T any](ctx context.Context, s Session, method, suffix string, body any) (T, error) {
	enrollment, err := s.enrolled(ctx)
	if err != nil {
		var none T
		return none, err
	}
	return send[T](ctx, s, method, client.Path("/v1/coop/enrollments/%s", enrollment.ID)+suffix, body)
}

// Leave retires the session's enrollment, as soon as it holds nothing.
func (s Session) Leave(ctx context.Context) (messages.Enrollment, error) {
	return asEnrolled[messages.Enrollment](ctx, s, http.MethodDelete, "?when_idle=true", nil)
}

// Held lists the items that the session holds, each with the end of its history.
func (s Session) Held(ctx context.Context) ([]messages.ItemDetail, error) {
	enrollment, err := s.enrolled(ctx)
	if err != nil || enrollment.Holds == 0 {
		return nil, err
	}
	node, err := s.Find()
	if err != nil {
		return nil, err
	}
	held, err := client.All(ctx, node, "/v1/coop/items?enrollment_id="+string(enrollment.ID),
		func(item messages.ItemDetail) messages.ItemID { return item.ID })
	return held.Items, err
}

// Claim takes the item or, with none named, the first that is ready.
func (s Session) Claim(ctx context.Context, item messages.ItemID) (messages.Binding, error) {
	return asEnrolled[messages.Binding](ctx, s, http.MethodPost, "/claim", map[string]messages.ItemID{"item_id": item})
}

// Inbox returns the envelopes not yet accepted, after waiting for a new one or, if orReady, for work to claim.
func (s Session) Inbox(ctx context.Context, wait time.Duration, orReady bool) (client.List[messages.Envelope], error) {
	return asEnrolled[client.List[messages.Envelope]](ctx, s, http.MethodGet, fmt.Sprintf("/inbox?wait=%s&or_ready=%t", wait, orReady), nil)
}

// inboxWhile is a wait on the inbox that ends in a conflict as soon as the hold does.
func (s Session) inboxWhile(ctx context.Context, hold messages.Binding) (client.List[messages.Envelope], error) {
	path := client.Path("/v1/coop/enrollments/%s/inbox", hold.Enrollment) + fmt.Sprintf("?wait=%s&while=%s", longPoll, hold.ID)
	return send[client.List[messages.Envelope]](ctx, s, http.MethodGet, path, nil)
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
