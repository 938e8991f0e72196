package model

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

// serverError is what a server said instead of a reply: with an error status,
// or as an event in a stream that had begun.
type serverError struct {
	status     int
	message    string
	body       string
	retryAfter time.Duration
}

func readServerError(status int, body []byte) *serverError {
	// Gemini puts its error in a list.
	body = bytes.TrimSpace(body[:min(len(body), maxErrorBytes)])
	if bytes.HasPrefix(body, []byte("[")) {
		body = bytes.TrimSuffix(body[1:], []byte("]"))
	}
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message, Detail string }
	// Servers use one shape or the other, and a proxy's page has neither.
	_, _ = json.Unmarshal(body, &nested), json.Unmarshal(body, &flat)
	message := cmp.Or(nested.Error.Message, flat.Error, flat.Message, flat.Detail, string(body), http.StatusText(status))
	return &serverError{status: status, message: message, body: strings.ToLower(message + "\n" + string(body))}
}

func (e *serverError) Error() string {
	if e.status == http.StatusOK {
		return e.message
	}
	return fmt.Sprintf("HTTP %d: %s", e.status, e.message)
}

// ofRequest tells a complaint about one request from one about the key or the account, which some servers send as a 400 too.
func (e *serverError) ofRequest() bool {
	aboutContent := e.status == http.StatusBadRequest || e.status == http.StatusRequestEntityTooLarge ||
		e.status == http.StatusUnprocessableEntity
	return aboutContent && !spendingCap().MatchString(e.body) && !strings.Contains(e.body, "api key")
}

func (e *serverError) remedy(model messages.Model) string {
	switch e.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		if model.APIKeyEnv == "" {
			return "name the key's variable in api_key_env"
		}
		if apiKey(model) == "" {
			return model.APIKeyEnv + " is not set in the node's environment"
		}
		return "check the key in " + model.APIKeyEnv
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusMovedPermanently, http.StatusFound,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if model.API == messages.Ollama && strings.Contains(e.message, "model") {
			return "check the model's name, or run `ollama pull " + model.Name + "`"
		}
		if model.API != messages.Ollama && model.API != messages.Anthropic && !strings.Contains(model.BaseURL, "/v1") {
			return "check the model's name and base_url, which ends in /v1 on most servers"
		}
		return "check the model's name and base_url"
	default:
		if e.retryAfter >= time.Second {
			return "the server asks for a wait of " + e.retryAfter.Round(time.Second).String()
		}
		return ""
	}
}

// unusable is a request or a response that no retry will mend.
type unusable struct{ error }

// windowTooSmall is a request that was built for a larger window than the server has said it gives.
type windowTooSmall int

func (w windowTooSmall) Error() string {
	return fmt.Sprintf("the request does not fit its window of %d tokens", int(w))
}

var errNoStream = unusable{errors.New("the server did not answer with a stream; check base_url")}

// classify turns any failure into what the turn needs: a kind, and a message with no secret in it.
func classify(model messages.Model, err error, started bool) *messages.ModelError {
	failure := &messages.ModelError{Kind: messages.ModelUnavailable}
	cause, remedy := err.Error(), ""
	if refusal, ok := errors.AsType[*serverError](err); ok {
		failure.Kind, failure.RetryAfter = refusal.kind(), refusal.retryAfter
		cause, remedy = refusal.Error(), refusal.remedy(model)
		failure.OfRequest = refusal.ofRequest()
	} else if unreached, ok := errors.AsType[*url.Error](err); ok {
		// Its own text holds the whole URL, and that may hold a secret.
		cause, remedy = unreached.Err.Error(), "check that the server at "+hostOf(model)+" is running"
	}
	if isA[unusable](err) || isA[*tls.CertificateVerificationError](err) {
		failure.Kind, remedy = messages.ModelRefused, ""
	}
	if isA[windowTooSmall](err) {
		failure.Kind = messages.ModelOverflow
	}
	if started || isA[cutShort](err) {
		failure.Kind = messages.ModelIncomplete
	}
	if key := apiKey(model); key != "" {
		cause = strings.ReplaceAll(cause, key, "[key]")
	}
	failure.Message = fmt.Sprintf("model %s: %s", model.Name, oneLine(cause))
	if remedy != "" {
		failure.Message += " (" + remedy + ")"
	}
	return failure
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func hostOf(model messages.Model) string {
	if address, err := url.Parse(model.BaseURL); err == nil {
		return address.Host
	}
	return "base_url"
}

// oneLine makes a server's words safe for a log line or a terminal.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}
