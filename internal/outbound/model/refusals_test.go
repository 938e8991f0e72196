package model

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/pippa-runtime/pippa/messages"
)

// The wordings in this file are those that users of each server have reported in public.

func refusedWith(status int, message string) *serverError {
	return readServerError(status, []byte(`{"error":{"message":`+quoted(message)+`}}`))
}

func TestReportedOverflowsTeachTheirWindow(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]int{
		"This model's maximum context length is 4097 tokens. However, your messages resulted in 4294 tokens.":     4097,
		"You passed 16000 input tokens. However, the model's context length is only 16384 tokens":                 16384,
		"Input prompt (2716 tokens) is too long and exceeds limit of 2560":                                        2560,
		"prompt is too long: 213462 tokens > 200000 maximum":                                                      200000,
		"input length and `max_tokens` exceed context limit: 199759 + 8192 > 200000, decrease input length":       200000,
		"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)":                  1048575,
		"This model's maximum prompt length is 131072 but the request contains 537812 tokens":                     131072,
		"However, the model is loaded with context length of only 7866 tokens, which is not enough.":              7866,
		"Please reduce the length of the messages or completion. Current length is 42328 while limit is 40000":    40000,
		"Input length 131393 exceeds the maximum allowed input length of 131040 tokens.":                          131040,
		"Prompt too long: 5152 tokens exceeds max_seq_len 2048 (leave room for output tokens)":                    2048,
		"Range of input length should be [1, 30720]":                                                              30720,
		"prompt token count of 70000 exceeds the limit of 64000":                                                  64000,
		"Your request exceeded model token limit: 262144 (requested: 270000)":                                     262144,
		"Input validation error: `inputs` tokens + `max_new_tokens` must be <= 2048":                              2048,
		"'max_tokens' or 'max_completion_tokens' is too large: 2000. This model's maximum context length is 4096": 4096,
		"Your input exceeds the context window of this model":                                                     0,
	} {
		refusal, learnt := refusedWith(http.StatusBadRequest, message), quirks{}
		for _, apply := range refusal.window() {
			apply(&learnt)
		}
		mend, _ := refusal.lesson(hello(messages.Model{API: messages.OpenAI}), quirks{})
		if refusal.kind() != messages.ModelOverflow || learnt.ContextTokens != want || mend != nil {
			t.Errorf("%q is read as %s, with a window of %d", message, refusal.kind(), learnt.ContextTokens)
		}
	}
}

func TestReportedRefusalsTeachTheirMend(t *testing.T) {
	t.Parallel()
	request := hello(messages.Model{API: messages.OpenAI})
	request.MaxTokens = 10_000
	for i := range 300 {
		request.Tools = append(request.Tools, messages.ToolSpec{Name: fmt.Sprint("t", i), Parameters: []byte("{}")})
	}
	noTools := quirks{ModelLimits: messages.ModelLimits{NoTools: true}}
	atMost := func(tools int) quirks { return quirks{ModelLimits: messages.ModelLimits{MaxTools: tools}} }
	for message, want := range map[string]quirks{
		"Invalid max_tokens value, the valid range of max_tokens is [1, 8192]":                {maxOutputTokens: 8192},
		"InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 8192]":        {maxOutputTokens: 8192},
		"max_tokens (current value: 4096) must be between 0 and 4000":                         {maxOutputTokens: 4000},
		"Invalid 'tools': array too long. Expected an array with maximum length 128, but got": atMost(128),
		"You may not include more than 128 tools in your request.":                            atMost(128),
		"Maximum tools limit reached. 228 tools have been provided but the maximum is 200.":   atMost(200),
		"No endpoints found that support tool use.":                                           noTools,
		"Function calling is not enabled for models/gemma-3-27b-it":                           noTools,
		"deepseek-reasoner does not support Function Calling":                                 noTools,
		"Unrecognized request argument supplied: tools":                                       noTools,
		"To use function tools, use /v1/responses or set reasoning_effort to 'none'.":         {noReasoningWithTools: true},
		"Developer instruction is not enabled for models/gemini-2.0-flash-exp":                {noSystemRole: true},
		"Unsupported value: 'messages[0].role' does not support 'system' with this model.":    {noSystemRole: true},
		"role 'system' is not supported on this model":                                        {noSystemRole: true},
		"Your credit balance is too low to access the Anthropic API. Please go to Plans":      {},
	} {
		var learnt quirks
		mend, _ := refusedWith(http.StatusBadRequest, message).lesson(request, learnt)
		if mend != nil {
			mend(&learnt)
		}
		if learnt != want {
			t.Errorf("%q teaches %+v", message, learnt)
		}
	}
}

func TestACallThatTheServerCouldNotReadIsRetriedWhateverItQuotes(t *testing.T) {
	t.Parallel()
	refusal := readServerError(http.StatusBadRequest, []byte(
		`{"error":{"message":"Failed to call a function.","code":"tool_use_failed","failed_generation":"maximum context length is 512"}}`))
	if refusal.kind() != messages.ModelUnavailable || refusal.window() != nil {
		t.Errorf("it is read as %s", refusal.kind())
	}
}

func TestOllamasAddressMayEndAsPeopleWriteIt(t *testing.T) {
	t.Parallel()
	paths := ollama{}.paths()
	for _, ending := range []string{"", "/", "/v1", "/api", "/api/", "/api/chat"} {
		if got := paths.address(messages.Model{BaseURL: "http://box" + ending}, paths.chat); got != "http://box/api/chat" {
			t.Errorf("%q gives %s", ending, got)
		}
	}
}

func TestARefusalSaysWhatToDo(t *testing.T) {
	t.Parallel()
	model := serve(t, messages.OpenAI, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	wantFailure(t, quietClient().Call(t.Context(), hello(model)), messages.ModelUnavailable, "a wait of 1h")
	model.BaseURL = model.BaseURL[:len(model.BaseURL)-len("/v1")]
	wantFailure(t, quietClient().Call(t.Context(), hello(model)), messages.ModelRefused, "ends in /v1")
}
