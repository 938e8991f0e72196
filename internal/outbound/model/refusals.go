package model

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// refusalRule reads one kind of refusal. It has either a kind, which ends the
// call, or something to learn, after which the request is sent again.
type refusalRule struct {
	// statuses are those that the rule applies to. Nil means any.
	statuses []int
	// says is matched against the body in lower case. Its group, if any, is the number that learn gets.
	says  func() *regexp.Regexp
	kind  messages.ModelErrorKind
	learn func(q *quirks, number int)
	// thisCallOnly marks a fault of one request, which says nothing of the next.
	thisCallOnly bool
}

// badRequest are the statuses with which servers object to a request's content. 200 is an error inside a stream.
var badRequest = []int{
	http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity,
	http.StatusInternalServerError, http.StatusNotImplemented,
}

var says = lazy.Regexp

// refusalRules are tried in order. One that would leave the request as it was is passed over.
var refusalRules = []refusalRule{
	// The model wrote a call that its server could not read, and may do better next time.
	// This is first because the refusal quotes the model, whose words could match any rule.
	{says: says(`tool_use_failed|error parsing tool call`), kind: messages.ModelUnavailable},
	// A limit on tokens a minute that is below the request's size is never met by waiting.
	{says: says(`request too large`), kind: messages.ModelOverflow},
	{statuses: []int{http.StatusRequestEntityTooLarge}, says: says(``), kind: messages.ModelOverflow},
	{
		statuses: badRequest, says: says(`supports at most (\d+) completion|> (\d+), which is the maximum allowed number of output|` +
			`max_\w*tokens\W+must be less than or equal to\W+(\d+)|range of max_tokens (?:is|should be) \[1, (\d+)|` +
			`max_tokens \(current value: \d+\) must be between \d+ and (\d+)`),
		learn: func(q *quirks, limit int) { q.maxOutputTokens = limit },
	},
	{
		statuses: badRequest, kind: messages.ModelOverflow,
		says: says(`context_length_exceeded|exceed_context_size|context (?:size|length|window|limit)|` +
			`(?:prompt|input) (?:\(\d+ tokens\) )?(?:is )?too long|maximum (?:prompt|allowed input) length|range of input length|` +
			`maximum number of tokens|reduce the length of the messages|prompt token count of|model token limit|\+ \W?max_new_tokens`),
	},

	{
		statuses: badRequest, says: says(`(?s)tools.*maximum (?:length|number of items is) (\d+)|(?:at most|maximum of|more than) (\d+) (?:tools|functions)|` +
			`tools have been provided but the maximum is (\d+)`),
		learn: func(q *quirks, limit int) { q.MaxTools = limit },
	},
	{statuses: badRequest, says: says(`reasoning_effort.*none`), learn: func(q *quirks, _ int) { q.noReasoningWithTools = true }},
	{statuses: badRequest, says: says(`v1/responses|reasoning_effort`), learn: func(q *quirks, _ int) { q.responsesOnly = true }},
	{
		statuses: badRequest, says: says(`not support (?:tools|tool (?:use|call)|function call)|support tool use|enable-auto-tool-choice|` +
			`tools param requires|argument supplied: tools\b|(?:tools|tool use|tool calling|function calling)\W+(?:is|are) not (?:supported|enabled)`),
		learn: func(q *quirks, _ int) { q.NoTools = true },
	},

	{
		statuses: badRequest, says: says(`not support (?:image|vision|multi-?modal)|(?:image|vision)(?:s|_url| inputs?)?\W+(?:is |are )?not (?:supported|enabled)|` +
			`only supported by certain models|not a multi-?modal model|support image input|unknown variant \W?image_url|` +
			`unsupported content part|content\W+must be a string|missing data required for image`),
		learn: func(q *quirks, _ int) { q.NoPictures = true },
	},

	{statuses: badRequest, says: says(`max_completion_tokens`), learn: func(q *quirks, _ int) { q.noMaxTokens = true }},
	{statuses: badRequest, says: says(`stream_options|include_usage`), learn: func(q *quirks, _ int) { q.noStreamOptions = true }},
	{statuses: badRequest, says: says(`not support thinking`), learn: func(q *quirks, _ int) { q.thinks = false }},
	{statuses: badRequest, says: says(`encrypted content is not supported`), learn: func(q *quirks, _ int) { q.noEncryptedReasoning = true }},
	{
		statuses: badRequest, says: says(`(?:system role|role 'system') (?:is )?not supported|not support 'system'|developer instruction is not enabled`),
		learn: func(q *quirks, _ int) { q.noSystemRole = true },
	},
	{statuses: badRequest, says: says(`role 'user' after role 'tool'|roles must alternate`), learn: func(q *quirks, _ int) { q.noUserAfterTool = true }},
	{statuses: badRequest, says: says(`length of 9|with length 9`), learn: func(q *quirks, _ int) { q.wantsShortIDs = true }},
	{statuses: badRequest, says: says(`thought_signature`), learn: func(q *quirks, _ int) { q.wantsSignatures = true }},
	{
		statuses: badRequest, says: says(`missing\W+reasoning_content|reasoning_content.*(?:passed back|missing|required)`),
		learn: func(q *quirks, _ int) { q.wantsReasoning = true },
	},
	{statuses: badRequest, says: says(`reasoning_content`), learn: func(q *quirks, _ int) { q.noThinkingBack = true }},
	{
		statuses: badRequest, says: says(`bound to a different conversation|signature|encrypted.content|reasoning_details|of type 'reasoning'`),
		learn: func(q *quirks, _ int) { q.noThinkingBack = true }, thisCallOnly: true,
	},
	{
		statuses: badRequest, says: says(`response_format|json_schema|output_config|text\.format|structured output`),
		learn: func(q *quirks, _ int) { q.noSchema = true },
	},
	// One picture that a server dislikes must not fail every turn that replays it.
	{statuses: badRequest, says: says(`image|vision|multi-?modal`), learn: func(q *quirks, _ int) { q.NoPictures = true }, thisCallOnly: true},
	{
		statuses: []int{http.StatusBadRequest, http.StatusUnprocessableEntity}, says: says(``),
		learn: func(q *quirks, _ int) { q.NoPictures = true }, thisCallOnly: true,
	},
	// Servers refuse a schema in too many ways to list, so any other refusal is tried without it.
	{statuses: badRequest, says: says(``), learn: func(q *quirks, _ int) { q.noSchema = true }, thisCallOnly: true},
}

// statedWindow finds the size that an overflow says a request may have.
var statedWindow = says(`"n_ctx":\s*(\d+)|context size \((\d+)|maximum (?:context|prompt) length is (\d+)|with (\d+) maximum context|` +
	`(?:>|\\u003e) (\d+) maximum|limit:? (\d+), requested|context length (?:of|is) only (\d+)|while limit is (\d+)|` +
	`context limit: \d+ \+ \d+ > (\d+)|tokens allowed \((\d+)|input length (?:of |should be \[1, )(\d+)|max_seq_len (\d+)|` +
	`exceeds (?:the )?limit of (\d+)|model token limit: (\d+)|max_new_tokens\W+must be <= (\d+)`)

func (r refusalRule) matches(e *serverError) bool {
	return (r.statuses == nil || slices.Contains(r.statuses, e.status)) && r.says().MatchString(e.body)
}

func numberIn(text string, pattern *regexp.Regexp) int {
	groups := pattern.FindStringSubmatch(text)
	if len(groups) == 0 {
		return 0
	}
	// At most one group is not empty, and zero stands for none.
	number, _ := strconv.Atoi(strings.Join(groups[1:], ""))
	return number
}

// lesson returns what to change before the request is sent again, or nil, and whether it holds for later requests.
func (e *serverError) lesson(request messages.ModelRequest, known quirks) (next lesson, remember bool) {
	_, refused, _ := encode(request, known)
	for _, rule := range refusalRules {
		if !rule.matches(e) {
			continue
		}
		if rule.learn == nil {
			break
		}
		next = func(q *quirks) { rule.learn(q, numberIn(e.body, rule.says())) }
		changed := known
		next(&changed)
		_, mended, _ := encode(request, changed)
		if !bytes.Equal(mended, refused) {
			return next, !rule.thisCallOnly
		}
	}
	return nil, false
}

// window returns a lesson if the refusal is an overflow that states the model's window.
func (e *serverError) window() []lesson {
	const smallestBelievable = 256
	size := numberIn(e.body, statedWindow())
	if e.kind() != messages.ModelOverflow || size < smallestBelievable {
		return nil
	}
	return []lesson{func(q *quirks) { q.ContextTokens = size }}
}

var spendingCap = says(`insufficient_quota|spend[ _]limit|spend cap|usage limits`)

func (e *serverError) kind() messages.ModelErrorKind {
	for _, rule := range refusalRules {
		if rule.kind != "" && rule.matches(e) {
			return rule.kind
		}
	}
	switch {
	case e.retryAfter == 0 && spendingCap().MatchString(e.body):
		// Waiting does not lift a spending cap.
		return messages.ModelRefused
	case e.status == http.StatusOK, e.status == http.StatusRequestTimeout, e.status == http.StatusTooManyRequests,
		e.status >= http.StatusInternalServerError:
		return messages.ModelUnavailable
	default:
		return messages.ModelRefused
	}
}
