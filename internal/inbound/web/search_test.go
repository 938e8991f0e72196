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

func TestTheSearchPageNamesAJobAndLeadsToTheOtherLists(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, `jobs: [{id: j7, name: Count birds, schedule: "@yearly", command: "echo one heron"}]`)
	runNow(t, node, "j7")
	nodetest.Eventually(t, "the hit has the job's name", func() bool { return strings.Contains(get(t, node, "/search?q=heron").body, ">Count birds</a>") })
	if got := get(t, node, "/search?q=a%26b").body; !strings.Contains(got, `"/jobs?q=a%26b"`) || !strings.Contains(got, `"/coop/items?search=a%26b"`) {
		t.Errorf("the words do not lead to the jobs and the items: %s", got)
	}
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
