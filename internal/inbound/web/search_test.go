package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

func TestTheSearchPageLeadsToTheRow(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	fill(t, node, "house:repairs", 7, "The <b>plumber</b> quoted 420")
	page := openTab(t, node.NewSignInLink().URL)
	page.visit(node.URL + "/search?q=plumbers+price")
	page.sees("#hits", "The <b>plumber</b> quoted 420")
	page.sees("#hits mark", "plumber")
	page.follow("main", "More from house:repairs")
	page.until(`document.querySelectorAll("#hits li").length == 7`)
	page.follow("#hits", "house:repairs")
	page.sees("#row-7.target", "quoted 420")
}

func TestTheSearchPageSaysWhyItListsNothing(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	for query, want := range map[string]string{"%3F%21": "from 1 to 64 words", "%22%3E%3Cscript%3Eheron": "Nothing has any of those words"} {
		if got := get(t, node, "/search?q="+query); !strings.Contains(got.body, want) || strings.Contains(got.body, "<script>") {
			t.Errorf("%s gives %d: %s", query, got.status, got.body)
		}
	}
	if got := request(t, http.DefaultClient, "GET", node.URL+"/search?q=heron", ""); got.status != http.StatusUnauthorized {
		t.Errorf("with no key the status is %d", got.status)
	}
}
