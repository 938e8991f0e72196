package providertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Provider is one real server's rules.
type Provider struct {
	Name    string
	API     messages.ModelAPI
	NoTools bool

	query string
	shape shape
	rules []rule
}

// rule returns a refusal, or nil.
type rule func(request) *refusal

// MaxTools is how many tools OpenAI takes.
const MaxTools = 128

// The providers.
var (
	OpenAI = Provider{Name: "openai", API: messages.Responses, rules: []rule{atMostTools, nothingStored, returnsSecrets}}
	// OpenAIChat is a recent OpenAI model on Chat Completions.
	OpenAIChat = Provider{Name: "openai_chat", API: messages.OpenAI, rules: []rule{atMostTools, noMaxTokens, toolsOrReasoning}}
	Claude     = Provider{Name: "claude", API: messages.Anthropic, rules: []rule{anthropicLimits, boundToPrefix}}
	Ollama     = Provider{Name: "ollama", API: messages.Ollama, rules: []rule{neverCuts}}
	// SmallOllama serves a model with no tools and no reasoning.
	SmallOllama = Provider{Name: "smallollama", API: messages.Ollama, NoTools: true, rules: []rule{
		neverCuts, refuses("tools", "smallollama does not support tools"), refuses("think", "smallollama does not support thinking"),
	}}
	VLLM = Provider{Name: "vllm", API: messages.OpenAI, NoTools: true, shape: closingTagOnly, rules: []rule{
		refuses("tools", `"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`), fitsWindow, rolesAlternate,
	}}

	// All lists those above, and the rest.
	All = []Provider{
		OpenAI,
		{Name: "gemini", API: messages.OpenAI, shape: signedCalls, rules: []rule{callsAreSigned}},
		Claude,
		{Name: "deepseek", API: messages.OpenAI, shape: reasoningContent, rules: []rule{
			reasoningComesBack, refuses("response_format", "This response_format type is unavailable now"),
		}},
		{Name: "openrouter", API: messages.OpenAI, shape: reasoningDetails, rules: []rule{returnsSecrets}},
		{Name: "mistral", API: messages.OpenAI, shape: contentBlocks, rules: []rule{
			refuses("stream_options", "Extra inputs are not permitted: body.stream_options"), shortIDs, noUserAfterTool,
		}},
		Ollama,
		{Name: "groq", API: messages.OpenAI, rules: []rule{tokensAMinute(http.StatusRequestEntityTooLarge)}},
		VLLM,
		OpenAIChat,
		{Name: "openai_pro", API: messages.OpenAI, rules: []rule{responsesOnly, tokensAMinute(http.StatusTooManyRequests)}},
		SmallOllama,
		{Name: "azure", API: messages.OpenAI, query: "?api-version=2024-10-21", rules: []rule{apiVersion, noMaxTokens}},
		{Name: "gemma", API: messages.OpenAI, rules: []rule{noSystemRole, outputLimit}},
	}
)

func when(broken bool, refused *refusal) *refusal {
	if broken {
		return refused
	}
	return nil
}

func refuses(field, message string) rule {
	return func(r request) *refusal { return when(r.has(field), badRequest("%s", message)) }
}

var noMaxTokens = refuses("max_tokens", "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")

func atMostTools(r request) *refusal {
	return when(r.tools > MaxTools, badRequest(
		"Invalid 'tools': array too long. Expected an array with maximum length %d, but got an array with length %d instead.", MaxTools, r.tools))
}

func toolsOrReasoning(r request) *refusal {
	return when(r.tools > 0 && string(r.fields["reasoning_effort"]) != `"none"`, badRequest("Function tools with reasoning_effort are not "+
		"supported for this model in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'."))
}

func responsesOnly(r request) *refusal {
	return when(r.has("messages"), &refusal{http.StatusNotFound, "This model is only supported in v1/responses and not in v1/chat/completions."})
}

func nothingStored(r request) *refusal {
	return when(string(r.fields["store"]) != "false" || !strings.Contains(string(r.fields["include"]), "reasoning.encrypted_content"),
		badRequest("This organization keeps no data, so nothing can be stored."))
}

func returnsSecrets(r request) *refusal {
	for i, m := range r.messages {
		if m.role == "assistant" && m.secret != r.owed(m) {
			return badRequest("Message %d was provided without the reasoning that came with it.", i)
		}
	}
	return nil
}

func callsAreSigned(r request) *refusal {
	for _, m := range r.messages {
		if len(m.calls) > 0 && m.secret != cmp.Or(r.owed(m), "skip_thought_signature_validator") {
			return badRequest("Function call is missing a thought_signature in functionCall parts.")
		}
	}
	return nil
}

func reasoningComesBack(r request) *refusal {
	for _, m := range r.messages {
		if m.role == "assistant" && r.tools > 0 && (!m.hasReasoning || m.secret != r.owed(m)) {
			return badRequest("The `reasoning_content` in the thinking mode must be passed back to the API.")
		}
	}
	return nil
}

var nineCharacters = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)

func shortIDs(r request) *refusal {
	for _, m := range r.messages {
		if m.role == "tool" && !nineCharacters.MatchString(m.resultOf) {
			return badRequest("Tool call id was %s but must be a-z, A-Z, 0-9, with a length of 9.", m.resultOf)
		}
	}
	return nil
}

func (r request) neighbours(first, second string) bool {
	for i := 1; i < len(r.messages); i++ {
		if r.messages[i-1].role == first && r.messages[i].role == second {
			return true
		}
	}
	return false
}

func noUserAfterTool(r request) *refusal {
	return when(r.neighbours("tool", "user"), badRequest("Unexpected role 'user' after role 'tool'"))
}

func rolesAlternate(r request) *refusal {
	return when(r.neighbours("user", "user") || r.neighbours("assistant", "assistant") || r.neighbours("assistant", "tool"),
		badRequest("Conversation roles must alternate user/assistant/user/assistant/..."))
}

func noSystemRole(r request) *refusal {
	return when(r.messages[0].role == "system", badRequest("System role not supported"))
}

func outputLimit(r request) *refusal {
	return when(r.maxTokens > 2048, badRequest("max_tokens is too large: %d. This model supports at most 2048 completion tokens.", r.maxTokens))
}

func apiVersion(r request) *refusal {
	return when(!r.http.URL.Query().Has("api-version"), &refusal{http.StatusNotFound, "Resource not found"})
}

func tokensAMinute(status int) rule {
	return func(r request) *refusal {
		asked := r.promptTokens() + r.maxTokens
		return when(asked > 8000, &refusal{status, fmt.Sprintf("Request too large for this model on tokens per minute (TPM): Limit 8000, Requested %d.", asked)})
	}
}

func fitsWindow(r request) *refusal {
	return when(r.promptTokens()+r.maxTokens > 4096, badRequest(
		"This model's maximum context length is 4096 tokens. However, you requested %d tokens (%d in the messages, %d in the completion).",
		r.promptTokens()+r.maxTokens, r.promptTokens(), r.maxTokens))
}

// ollamaWindow is the limit of the models that the Ollama stand-ins serve.
const ollamaWindow = 8192

// neverCuts refuses a request that the real server would be free to cut in silence.
func neverCuts(r request) *refusal {
	var options struct {
		Window int `json:"num_ctx"`
	}
	_ = json.Unmarshal(r.fields["options"], &options)
	return cmp.Or(
		when(string(r.fields["truncate"]) != "false" || options.Window != ollamaWindow, badRequest("This prompt could be cut.")),
		when(r.promptTokens() > ollamaWindow, badRequest("the input length exceeds the context length")),
	)
}

func anthropicLimits(r request) *refusal {
	return cmp.Or(
		when(r.maxTokens == 0, badRequest("max_tokens: Field required")),
		when(r.http.Header.Get("Anthropic-Version") == "", badRequest("anthropic-version: header is required")),
		when(strings.Count(r.body, `"cache_control"`) > 4, badRequest("A maximum of 4 blocks with cache_control may be provided.")),
		when(strings.Contains(string(r.fields["output_config"]), "maxLength"), badRequest("output_config.format.schema: maxLength is not supported")),
	)
}

// boundToPrefix wants a turn's thinking back exactly while all that came before it is unchanged.
func boundToPrefix(r request) *refusal {
	turnStart := len(r.messages) - len(r.turn())
	for i, m := range r.messages {
		if m.role != "assistant" {
			continue
		}
		holds := i > turnStart && strings.HasSuffix(r.owed(m), "."+r.messages[i-1].prefix)
		switch {
		case m.secret != "" && (!holds || m.secret != r.owed(m)):
			return badRequest("messages.%d.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.", i)
		case m.secret == "" && holds:
			return badRequest("messages.%d.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.", i)
		}
	}
	return when(slices.ContainsFunc(r.messages, func(m message) bool { return len(m.calls) > 0 }) && r.tools == 0,
		badRequest("Requests which include `tool_use` or `tool_result` blocks must define `tools`."))
}
