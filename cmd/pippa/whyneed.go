package main

import (
	"net/http"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// whyNeed prints an item of "Needs you" whole, with how it reached the owner and how it ends.
func (a *app) whyNeed(id messages.AttentionID) error {
	need, err := call[view.NeedInfo](a, http.MethodGet, client.Path("/v1/attention/%s", id), nil)
	if err != nil {
		return err
	}
	return a.show(need, func() {
		a.printf("%s of %s, %s: %s\n  %s\n", need.ID, need.Name, labelOf(need.Attention), need.State, oneLine(need.Words()))
		for step := range strings.SplitSeq(need.Why, "\n") {
			a.printf("  - %s\n", step)
		}
		if need.Run != "" {
			a.printf("  - `pippa why %s` explains its run.\n", need.Run)
		}
		if parts := partsOf(need.Attention); len(parts) > 0 {
			a.printf("\n")
			a.table(append([][]any{{"ID", "STATUS", "COUNT", "", "RUN", "WHAT"}}, parts...)...)
		}
	})
}
