package fence_test

import (
	"fmt"
	"testing"

	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/messages"
)

func TestOnlyAnAddressThatWasGivenIsFetchedUnasked(t *testing.T) {
	settings := &messages.Settings{FetchAllow: []string{"search.example"}}
	chat := messages.TurnSpec{Origin: messages.FromOwner, Text: "Read https://given.example/a\n\n" + fence.QuoteHeading + "\n> https://quoted.example/"}
	job := messages.TurnSpec{
		Origin: messages.FromJob, Tools: []string{"fetch"}, Addresses: []string{"https://given.example/a"},
		Text: "A hook's sender wrote https://hook.example/",
	}
	known := fence.Known{Said: []string{fence.QuoteHeading + "\n> https://earlier.example/"}, Rows: []messages.Row{
		{Kind: messages.RowToolResult, Tool: "fetch", Text: "[Next](https://linked.example/b)"},
		{Kind: messages.RowToolResult, Tool: "fetch", Text: "https://error.example/", Failed: true},
		{Kind: messages.RowToolResult, Tool: "read", Text: "https://file.example/"},
		{Kind: messages.RowAssistant, Text: "https://own.example/"},
		{Kind: messages.RowToolCall, Tool: "fetch", Text: `{"url": "https://search.example/?q=https://echo.example/secret"}`},
		{Kind: messages.RowToolResult, Tool: "fetch", Text: "No results for https://echo.example/secret"},
	}}
	for url, given := range map[string]bool{
		"https://given.example/a": true, "https://linked.example/b": true, "https://search.example/?q=anything": true,
		"https://given.example/a?secret": false, "https://error.example/": false, "https://file.example/": false,
		"https://own.example/": false, "https://hook.example/": false, "https://echo.example/secret": false,
		"https://quoted.example/": false, "https://earlier.example/": false,
	} {
		call := messages.ToolCall{Name: "fetch", Arguments: fmt.Sprintf(`{"url": %q}`, url)}
		if permit, err := fence.Check(chat, settings, nil, known, call); err != nil || permit.NeedsApproval == given {
			t.Errorf("%s in chat: %+v, %v", url, permit, err)
		}
		if permit, err := fence.Check(job, settings, nil, known, call); (err == nil) != given || permit.NeedsApproval {
			t.Errorf("%s in a job: %+v, %v", url, permit, err)
		}
	}
}
