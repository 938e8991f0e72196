package model

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// dialect is one API for calling a model.
type dialect interface {
	paths() paths
	header(model messages.Model) http.Header
	// body is the request as it is sent, ready to be encoded as JSON.
	body(request messages.ModelRequest, known quirks) any
	reader(request messages.ModelRequest, answer *answer) eventReader
}

// paths are a dialect's endpoints, below a model's base_url.
type paths struct {
	chat, models string
	// roots are dropped from the end of base_url, because people write them out of habit.
	roots []string
}

var dialects = map[messages.ModelAPI]dialect{
	messages.OpenAI:    chatCompletions{},
	messages.Responses: responses{},
	messages.Anthropic: anthropic{},
	messages.Ollama:    ollama{},
}

func dialectOf(model messages.Model, known quirks) (dialect, error) {
	api := model.API
	if known.responsesOnly && api == messages.OpenAI {
		api = messages.Responses
	}
	found, exists := dialects[api]
	if !exists {
		return nil, unusable{fmt.Errorf("there is no api %q", api)}
	}
	return found, nil
}

// address keeps the query of base_url, which Azure needs. It accepts a base_url that names the chat endpoint itself.
func (p paths) address(model messages.Model, path string) string {
	base, query, hasQuery := strings.Cut(model.BaseURL, "?")
	base = strings.TrimRight(base, "/")
	for _, ending := range append([]string{p.chat}, p.roots...) {
		if strings.HasSuffix(base, ending) {
			base = strings.TrimSuffix(base, ending)
			break
		}
	}
	if hasQuery {
		return base + path + "?" + query
	}
	return base + path
}

// bearer sends the key as OpenAI wants it and, to Azure, under Azure's name for it too.
type bearer struct{}

func (bearer) header(model messages.Model) http.Header {
	header, key := http.Header{}, apiKey(model)
	if key == "" {
		return header
	}
	header.Set("Authorization", "Bearer "+key)
	base, err := url.Parse(model.BaseURL)
	if err == nil && (base.Query().Has("api-version") || strings.HasSuffix(base.Hostname(), ".azure.com")) {
		header.Set("Api-Key", key)
	}
	return header
}
