package turn

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// shrink answers an overflow, and reports whether it could. It takes the window
// that the server stated or, once, halves both the prompt and the output limit.
// Rows that then do not fit are summarised before the turn goes on.
func (t *turn) shrink(refused messages.ModelRequest, limits messages.ModelLimits, then func()) bool {
	fitted := t.input.Model.Within(limits)
	switch {
	case fitted.ContextTokens < t.input.Model.ContextTokens:
		t.input.Model, t.input.Budget = fitted, 0
	case slices.Contains(t.shrunk, refused.Purpose):
		return false
	default:
		t.shrunk = append(t.shrunk, refused.Purpose)
		t.input.Budget, t.input.Model.MaxOutputTokens = max(refused.Estimate/2, 1), max(refused.MaxTokens/2, 1)
		t.Log.Warn("a model's server found a request too long; lower context_tokens",
			"model", t.input.Model.Entry, "estimated_tokens", refused.Estimate)
	}
	t.summarize(then)
	return true
}

// noteLimits takes in what a server that answered has told of its model.
func (t *turn) noteLimits(request messages.ModelRequest, limits messages.ModelLimits) {
	t.input.Model = t.input.Model.Within(limits)
	if !limits.NoTools || len(request.Tools) == 0 {
		return
	}
	name := request.Model.Name
	once := "no-tools:" + messages.Digest(request.Model.BaseURL, name)
	if !persistence.Occasions.Has(t.Store, once) {
		t.notice = &messages.Report{
			Source: "engine:model", Name: "Model", Status: messages.Blocked, Link: "/jobs", Once: once,
			Summary: name + " takes no tools, so it can talk but cannot read files, search or schedule. Choose a model or server that does.",
		}
	}
}
