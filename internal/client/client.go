// Package client calls a node's HTTP API.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/inbound/keys"
)

// NodeFile is the file in the data directory that says where a running node is.
const NodeFile = "node.json"

// Address is the content of [NodeFile].
type Address struct {
	URL string `json:"url"`
	PID int    `json:"pid"`
}

// ErrNoNode means that no node answered.
var ErrNoNode = errors.New("start one with `pippa serve`")

// Client is one key's way to one node.
type Client struct {
	URL string
	Key string
}

// Find fills in what the client lacks from a data directory: the running
// node's address, and the owner's key.
func Find(dir string, given Client) (*Client, error) {
	if given.URL == "" {
		var address Address
		text, err := os.ReadFile(filepath.Join(dir, NodeFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if json.Unmarshal(text, &address) != nil {
			return nil, fmt.Errorf("no node is running on %s; %w", dir, ErrNoNode)
		}
		given.URL = address.URL
	}
	if given.Key == "" {
		key, err := keys.ReadFile(filepath.Join(dir, keys.OwnerFile))
		if err != nil {
			return nil, fmt.Errorf("there is no key to call the node with; set PIPPA_KEY, or --data to its data directory (%w)", err)
		}
		given.Key = key
	}
	given.URL = strings.TrimRight(given.URL, "/")
	return &given, nil
}

// Error is a request that the node turned down.
type Error struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (e *Error) Error() string { return e.Detail }

// StatusOf returns the HTTP status behind err, or 0 if the node gave none.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// File is a body that is sent as it is.
type File []byte

// Open sends a request, with body as JSON unless it is nil or a [File], and returns a successful answer's body.
func (c *Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	var payload bytes.Buffer
	if file, raw := body.(File); raw {
		payload.Write(file)
	} else if body != nil {
		encoder := json.NewEncoder(&payload)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, &payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Key)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("no node answers at %s (%w); %w", c.URL, errors.Unwrap(err), ErrNoNode)
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Detail: c.URL + " answered " + response.Status}
	// Anything but a problem document leaves the plain status as the detail.
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(refusal)
	refusal.Status = response.StatusCode
	return nil, refusal
}

// Do sends a request and decodes its answer. An answer with no body is T's zero value.
func Do[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	var answer T
	stream, err := c.Open(ctx, method, path, body)
	if err != nil {
		return answer, err
	}
	defer stream.Close()
	text, err := io.ReadAll(stream)
	if err != nil || len(text) == 0 {
		return answer, err
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer, fmt.Errorf("%s does not answer like a Pippa node: %w", c.URL, err)
	}
	return answer, nil
}

// Get is [Do] with GET.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return Do[T](ctx, c, http.MethodGet, path, nil)
}

// Post is [Do] with POST.
func Post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return Do[T](ctx, c, http.MethodPost, path, body)
}

// List is the shape of every list.
type List[T any] struct {
	Items []T  `json:"items"`
	More  bool `json:"more,omitempty"`
}

const pageSize = 1000

// All reads every page of a list. cursor returns the id that an item is paged by.
func All[T any, ID any](ctx context.Context, c *Client, path string, cursor func(T) ID) (List[T], error) {
	joiner := "?"
	if strings.Contains(path, "?") {
		joiner = "&"
	}
	all, after := List[T]{Items: []T{}}, ""
	for {
		page, err := Get[List[T]](ctx, c, fmt.Sprint(path, joiner, "limit=", pageSize, after))
		all.Items = append(all.Items, page.Items...)
		// A node of the first release never says that there is more.
		if err != nil || !page.More && len(page.Items) < pageSize {
			return all, err
		}
		after = "&after=" + url.QueryEscape(fmt.Sprint(cursor(page.Items[len(page.Items)-1])))
	}
}

// Newest reads the last items of a list that takes newest=true, oldest first.
func Newest[T any, ID any](ctx context.Context, c *Client, path string, count int, cursor func(T) ID) (List[T], error) {
	last, before := List[T]{Items: []T{}}, ""
	for {
		page, err := Get[List[T]](ctx, c, fmt.Sprint(path, "?newest=true&limit=", min(count-len(last.Items), pageSize), before))
		last.Items = slices.Insert(last.Items, 0, page.Items...)
		if err != nil || len(last.Items) == count || !page.More && len(page.Items) < pageSize {
			return last, err
		}
		before = "&before=" + url.QueryEscape(fmt.Sprint(cursor(page.Items[0])))
	}
}

// Path fills each %s of a route with an id, escaped.
func Path[ID ~string](route string, ids ...ID) string {
	escaped := make([]any, len(ids))
	for i, id := range ids {
		escaped[i] = url.PathEscape(string(id))
	}
	return fmt.Sprintf(route, escaped...)
}
