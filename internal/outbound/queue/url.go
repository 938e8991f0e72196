package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

const maxBodyBytes = 16 << 20

var errShape = errors.New(`its answer is not a list like [{"id": "d1", "revision": 3}]`)

// label is a JSON string or number, as it was written.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*l = label(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

func readURL(ctx context.Context, address string) (map[string]string, error) {
	body, err := fetch(ctx, address)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// Its own text holds the URL, and that may hold a token.
		return nil, failed.Err
	}
	if err != nil {
		return nil, err
	}
	var listed []struct{ ID, Revision *label }
	if json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &listed) != nil || listed == nil {
		return nil, errShape
	}
	if len(listed) > maxDrafts {
		return nil, errTooMany
	}
	drafts := make(map[string]string, len(listed))
	for i, draft := range listed {
		if draft.ID == nil || *draft.ID == "" || draft.Revision == nil {
			return nil, fmt.Errorf("draft %d of its answer needs an id and a revision", i+1)
		}
		id, revision := string(*draft.ID), string(*draft.Revision)
		if earlier, twice := drafts[id]; twice && earlier != revision {
			return nil, fmt.Errorf("its answer gives draft %.80q two revisions", id)
		}
		drafts[id] = revision
	}
	return drafts, nil
}

func fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered HTTP %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes+1))
	if len(body) > maxBodyBytes {
		return nil, fmt.Errorf("its answer passes the limit of %d MiB", maxBodyBytes>>20)
	}
	return body, err
}
