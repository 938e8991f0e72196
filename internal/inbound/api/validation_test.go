package api_test

import (
	"testing"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

func TestARequestThatDoesNotFitIsRefusedInPlainWords(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	for _, c := range []struct{ method, path, body, want string }{
		{"POST", "/v1/coop/items/item-1/replies", `{}`, "text is required"},
		{"POST", "/v1/coop/items", `{"title": 5}`, "title must be text"},
		{"POST", "/v1/coop/items", `{"title": "A", "needs": "item-1"}`, "needs must be a list"},
		{"POST", "/v1/coop/items", `{"title": "A", "colour": "red"}`, "colour is not a field that this takes"},
		{"POST", "/v1/coop/items", `[]`, "the request must be a JSON object"},
		{"POST", "/v1/coop/items", `{"title"`, "the request is not right: unexpected end of JSON input"},
		{"POST", "/v1/coop/decisions", `[{"action": "park"}]`, "[0].reason is required"},
		{"GET", "/v1/coop/items?state=lost", "", "state must be one of open, held, done, closed, abandoned"},
		{"GET", "/v1/coop/items?limit=many", "", "limit must be a whole number"},
	} {
		_, err := client.Do[any](t.Context(), node.Owner, c.method, c.path, client.File(c.body))
		if err == nil || err.Error() != c.want {
			t.Errorf("%s %s %s got %v, want %q", c.method, c.path, c.body, err, c.want)
		}
	}
}
