package config

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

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
	case name == "" || !known && provider != "ollama":
		return nil, fmt.Errorf("--model cannot be %q; write openai/NAME, anthropic/NAME or ollama/NAME", flag)
	case !known:
		model.API, model.BaseURL, hosted.baseURLEnv = messages.OpenAI, ollamaURL(os.Getenv("OLLAMA_HOST")), "OLLAMA_HOST"
		model.ContextTokens, _ = strconv.Atoi(os.Getenv("OLLAMA_CONTEXT_LENGTH"))
	case os.Getenv(hosted.baseURLEnv) == "":
		return model, nil
	default:
		model.BaseURL = strings.TrimRight(strings.TrimSpace(os.Getenv(hosted.baseURLEnv)), "/")
		// A local server often wants no key, so an unset one is no fault.
		if os.Getenv(hosted.keyEnv) != "" {
			model.APIKeyEnv = hosted.keyEnv
		}
	}
	if !isWebURL(model.BaseURL) {
		return nil, fmt.Errorf("%s must be an address that starts with http:// or https://", hosted.baseURLEnv)
	}
	return model, nil
}

// ollamaURL reads OLLAMA_HOST as Ollama does: with no scheme, the host and the port have defaults.
func ollamaURL(host string) string {
	host = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(host), "/"), "/v1")
	if !strings.Contains(host, "://") {
		given := url.URL{Host: host}
		host = "http://" + net.JoinHostPort(cmp.Or(given.Hostname(), "127.0.0.1"), cmp.Or(given.Port(), "11434"))
	}
	return host + "/v1"
}

func (r *reader) models(section value, fromFlag *messages.Model) map[string]messages.Model {
	models := map[string]messages.Model{}
	for _, entry := range r.entries(section) {
		if entry.shape == scalar {
			r.fail(entry, "a model has a name of its own and keys below it, as in models: {default: {name: gpt-5}}")
		}
		model := messages.Model{API: messages.OpenAI}
		r.read(entry, fields{
			"api":               oneOf(r, &model.API, messages.OpenAI, messages.Anthropic),
			"base_url":          r.baseURL(&model.BaseURL),
			"name":              text(r, &model.Name),
			"api_key_env":       r.secret(&model.APIKeyEnv),
			"context_tokens":    whole(r, &model.ContextTokens, 256, math.MaxInt32),
			"max_output_tokens": whole(r, &model.MaxOutputTokens, 1, math.MaxInt32),
			"fallback":          word(r, &model.Fallback),
		})
		if fromFlag == nil || entry.key != messages.DefaultModel {
			r.require(entry, "name")
		}
		models[entry.key] = model
	}
	if fromFlag != nil {
		models[messages.DefaultModel] = overlay(*fromFlag, models[messages.DefaultModel])
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		model, entry := r.withDefaults(name, models[name]), section.at(name)
		if model.MaxOutputTokens >= model.ContextTokens {
			r.fail(entry.at("max_output_tokens"), "max_output_tokens must be less than context_tokens, which is %d", model.ContextTokens)
		}
		if model.Fallback == name {
			r.fail(entry.at("fallback"), "a model cannot be its own fallback; name another entry of models")
		}
		r.checkModelName(entry.at("fallback"), model.Fallback, models)
		models[name] = model
	}
	return models
}

// overlay keeps the file's fallback, and its sizes unless they describe another model.
func overlay(fromFlag, fromFile messages.Model) messages.Model {
	fromFlag.Fallback = fromFile.Fallback
	if fromFile.Name == "" || fromFile.Name == fromFlag.Name {
		fromFlag.ContextTokens = cmp.Or(fromFile.ContextTokens, fromFlag.ContextTokens)
		fromFlag.MaxOutputTokens = fromFile.MaxOutputTokens
	}
	return fromFlag
}

// withDefaults sends a vendor's key only to that vendor, unless the file says otherwise.
func (r *reader) withDefaults(entry string, model messages.Model) messages.Model {
	model.Entry = entry
	if hosted := vendors[model.API]; model.BaseURL == "" || model.BaseURL == hosted.baseURL {
		model.BaseURL = hosted.baseURL
		model.APIKeyEnv = cmp.Or(model.APIKeyEnv, hosted.keyEnv)
		model.ContextTokens = cmp.Or(model.ContextTokens, hosted.contextTokens)
	}
	if model.ContextTokens <= 0 {
		model.ContextTokens = defaultContextTokens
	}
	if model.APIKeyEnv != "" {
		r.secrets = append(r.secrets, model.APIKeyEnv)
	}
	return model
}

func (r *reader) checkModelName(at value, name string, models map[string]messages.Model) {
	if _, found := models[name]; found || name == "" {
		return
	}
	if len(models) == 0 {
		r.fail(at, "%s names the model %q, and there is no models section; add one", at.key, name)
	}
	r.fail(at, "%s names the model %q, which is not under models; use %s", at.key, name, either(slices.Sorted(maps.Keys(models))))
}

func (r *reader) routing(section value, settings *messages.Settings) {
	route := func(into *string) setter {
		return func(v value) {
			// The default may come from --model on another day.
			word(r, into)(v)
			if *into != messages.DefaultModel {
				r.checkModelName(v, *into, settings.Models)
			}
		}
	}
	routing := &settings.Routing
	r.read(section, fields{"master": route(&routing.Master), "jobs": route(&routing.Jobs), "coop": route(&routing.Coop)})
	if _, found := settings.Models[cmp.Or(routing.Master, messages.DefaultModel)]; !found && len(settings.Models) > 0 {
		r.warnings = append(r.warnings, r.file+": no model is called default, so Master Chief has none; rename one, or set routing.master")
	}
}
