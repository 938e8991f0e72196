package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/internal/rules/wordlist"
	"github.com/pippa-runtime/pippa/messages"
)

const defaultContextTokens = 32_000

// vendor is the hosted service of a dialect, which a model with no base_url uses.
type vendor struct {
	baseURL, baseURLEnv, keyEnv string
	contextTokens               int
}

var vendors = map[messages.ModelAPI]vendor{
	messages.OpenAI:    {"https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", 128_000},
	messages.Responses: {"https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", 128_000},
	messages.Anthropic: {"https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", 200_000},
}

// modelFromFlag returns nil when there is no --model.
func modelFromFlag(flag string) (*messages.Model, error) {
	if flag == "" {
		return nil, nil
	}
	provider, name, _ := strings.Cut(strings.TrimSpace(flag), "/")
	provider = strings.ToLower(provider)
	model := &messages.Model{API: messages.ModelAPI(provider), Name: name}
	hosted, known := vendors[model.API]
	switch {
	case name == "" || !known && model.API != messages.Ollama:
		return nil, fmt.Errorf("--model cannot be %q; write openai/NAME, anthropic/NAME or ollama/NAME", flag)
	case !known:
		model.BaseURL, hosted.baseURLEnv = ollamaURL(), "OLLAMA_HOST"
	case os.Getenv(hosted.baseURLEnv) == "":
		return model, nil
	default:
		model.BaseURL = strings.TrimRight(strings.TrimSpace(os.Getenv(hosted.baseURLEnv)), "/")
		// A local server often wants no key, so an unset one is no fault.
		if os.Getenv(hosted.keyEnv) != "" {
			model.APIKeyEnv = hosted.keyEnv
		}
	}
	if !yamlfile.IsWebURL(model.BaseURL) {
		return nil, fmt.Errorf("%s must be an address that starts with http:// or https://", hosted.baseURLEnv)
	}
	return model, nil
}

// ollamaURL reads OLLAMA_HOST as Ollama does: with no scheme, the host and the port have defaults.
func ollamaURL() string {
	given := strings.Trim(strings.TrimSpace(os.Getenv("OLLAMA_HOST")), `"'`)
	if strings.Contains(given, "://") {
		return strings.TrimRight(given, "/")
	}
	address, path, _ := strings.Cut(given, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	// The variable also tells the server where to listen, and this means everywhere.
	if net.ParseIP(host).IsUnspecified() {
		host = ""
	}
	return strings.TrimRight("http://"+net.JoinHostPort(cmp.Or(host, "127.0.0.1"), cmp.Or(port, "11434"))+"/"+path, "/")
}

var apiVersion = lazy.Regexp(`\?api-version=[\w.-]+$`)

// modelURL allows Azure's query and no other, since another could hold a key.
func (r *reader) modelURL(into *string) yamlfile.Setter {
	return func(v yamlfile.Node) {
		v.Text = strings.TrimSpace(v.Text)
		query := apiVersion().FindString(v.Text)
		v.Text = strings.TrimSuffix(v.Text, query)
		r.BaseURL(into)(v)
		*into += query
	}
}

func (r *reader) models(section yamlfile.Node, fromFlag *messages.Model) map[string]messages.Model {
	models := map[string]messages.Model{}
	for _, entry := range r.Entries(section) {
		if entry.Shape == yamlfile.Scalar {
			r.Fail(entry.Line, "a model has a name of its own and keys below it, as in models: {default: {name: gpt-5}}")
		}
		model := messages.Model{API: messages.OpenAI}
		secondAsk := true
		r.Read(entry, yamlfile.Fields{
			"api":               yamlfile.OneOf(r.Decoder, &model.API, messages.OpenAI, messages.Responses, messages.Anthropic, messages.Ollama),
			"base_url":          r.modelURL(&model.BaseURL),
			"name":              yamlfile.Text(r.Decoder, &model.Name),
			"api_key_env":       r.Secret(&model.APIKeyEnv),
			"context_tokens":    yamlfile.Whole(r.Decoder, &model.ContextTokens, 256, math.MaxInt32),
			"max_output_tokens": yamlfile.Whole(r.Decoder, &model.MaxOutputTokens, 1, math.MaxInt32),
			"fallback":          yamlfile.Word(r.Decoder, &model.Fallback),
			"second_ask":        r.Flag(&secondAsk),
			"price":             r.price(&model.Price),
		})
		model.NoSecondAsk = !secondAsk
		if fromFlag == nil || entry.Key != messages.DefaultModel {
			r.Require(entry, "name")
		}
		models[entry.Key] = model
	}
	if fromFlag != nil {
		models[messages.DefaultModel] = overlay(*fromFlag, models[messages.DefaultModel])
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		model, entry := r.withDefaults(name, models[name]), section.Entry(name)
		if model.MaxOutputTokens >= model.ContextTokens {
			r.Fail(entry.Entry("max_output_tokens").Line, "max_output_tokens must be less than context_tokens, which is %d", model.ContextTokens)
		}
		if model.Fallback == name {
			r.Fail(entry.Entry("fallback").Line, "a model cannot be its own fallback; name another entry of models")
		}
		r.checkModelName(entry.Entry("fallback"), model.Fallback, models)
		models[name] = model
	}
	return models
}

// overlay keeps the file's fallback, and its sizes, price and second_ask unless they describe another model.
func overlay(fromFlag, fromFile messages.Model) messages.Model {
	fromFlag.Fallback = fromFile.Fallback
	if fromFile.Name == "" || fromFile.Name == fromFlag.Name {
		fromFlag.ContextTokens = cmp.Or(fromFile.ContextTokens, fromFlag.ContextTokens)
		fromFlag.MaxOutputTokens = fromFile.MaxOutputTokens
		fromFlag.Price, fromFlag.NoSecondAsk = fromFile.Price, fromFile.NoSecondAsk
	}
	return fromFlag
}

// withDefaults sends a vendor's key only to that vendor, unless the file says otherwise.
func (r *reader) withDefaults(entry string, model messages.Model) messages.Model {
	model.Entry = entry
	if model.API == messages.OpenAI && model.BaseURL == "" {
		model.API = messages.Responses
	}
	if model.API == messages.Ollama {
		window, _ := strconv.Atoi(strings.TrimSpace(os.Getenv("OLLAMA_CONTEXT_LENGTH")))
		model.BaseURL, model.ContextTokens = cmp.Or(model.BaseURL, ollamaURL()), cmp.Or(model.ContextTokens, window)
	}
	if hosted := vendors[model.API]; model.BaseURL == "" || model.BaseURL == hosted.baseURL {
		model.BaseURL = hosted.baseURL
		model.APIKeyEnv = cmp.Or(model.APIKeyEnv, hosted.keyEnv)
		model.ContextTokens = cmp.Or(model.ContextTokens, hosted.contextTokens)
	}
	if model.ContextTokens <= 0 {
		model.ContextTokens = defaultContextTokens
	}
	if model.APIKeyEnv != "" {
		r.Secrets = append(r.Secrets, model.APIKeyEnv)
	}
	return model
}

func (r *reader) checkModelName(at yamlfile.Node, name string, models map[string]messages.Model) {
	if _, found := models[name]; found || name == "" {
		return
	}
	if len(models) == 0 {
		r.Fail(at.Line, "%s names the model %q, and there is no models section; add one", at.Key, name)
	}
	r.Fail(at.Line, "%s names the model %q, which is not under models; use %s", at.Key, name, wordlist.Or(slices.Sorted(maps.Keys(models))))
}

func (r *reader) routing(section yamlfile.Node, settings *messages.Settings) {
	route := func(into *string) yamlfile.Setter {
		return func(v yamlfile.Node) {
			// The default may come from --model on another day.
			yamlfile.Word(r.Decoder, into)(v)
			if *into != messages.DefaultModel {
				r.checkModelName(v, *into, settings.Models)
			}
		}
	}
	routing := &settings.Routing
	r.Read(section, yamlfile.Fields{"master": route(&routing.Master), "jobs": route(&routing.Jobs), "coop": route(&routing.Coop)})
	if _, found := settings.Models[cmp.Or(routing.Master, messages.DefaultModel)]; !found && len(settings.Models) > 0 {
		r.warnings = append(r.warnings, r.File+": no model is called default, so Master Chief has none; rename one, or set routing.master")
	}
}
