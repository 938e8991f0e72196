package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
)

func TestASignInLinkOutlivesARestartAndARefusalSaysWhy(t *testing.T) {
	t.Parallel()
	node := nodetest.Start(t, "")
	code := node.Keys.NewSignInCode()
	stay := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	open := func(code string) answer { return request(t, stay, "GET", node.URL+"/sign-in?code="+code, "") }
	node.Restart()
	for _, wrong := range []string{"", code[:len(code)-1], "z" + code} {
		if got := open(wrong); len(got.cookies) > 0 || !strings.Contains(got.body, "is not from this node") {
			t.Errorf("%q answered %d: %s", wrong, got.status, got.body)
		}
	}
	if got := open(code); len(got.cookies) != 1 {
		t.Errorf("after a restart, the link answered %d: %s", got.status, got.body)
	}
	node.Restart()
	if got := open(code); len(got.cookies) > 0 || !strings.Contains(got.body, "used already") {
		t.Errorf("after another, the spent link answered %d: %s", got.status, got.body)
	}
}
