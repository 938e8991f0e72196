package coop

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// The markers around a wake's facts and around its decisions.
const (
	reviewOpen     = "[COOP_REVIEW]"
	reviewClose    = "[/COOP_REVIEW]"
	decisionsOpen  = "[COOP_DECISIONS]"
	decisionsClose = "[/COOP_DECISIONS]"
)

var (
	openingFence = lazy.Regexp("^\\s*(?:`+|~~~+)[A-Za-z0-9]*")
	// markerStart can match only inside a JSON string, where an escape means the same.
	markerStart = lazy.Regexp(`(?i)\[(/?COOP_)`)
)

// parseEnvelope reads the one decisions envelope of a wake's final answer.
// The list is read as JSON before the closing marker is looked for, so a
// marker that a decision quotes from a worker is only text.
func parseEnvelope(answer string) ([]messages.Decision, error) {
	_, inside, found := strings.Cut(answer, decisionsOpen)
	if !found {
		return nil, messages.Invalid.Errorf("the answer holds no decisions envelope")
	}
	inside = inside[len(openingFence().FindString(inside)):]
	decoder := json.NewDecoder(strings.NewReader(inside))
	var decisions []messages.Decision
	if err := decoder.Decode(&decisions); err != nil {
		return nil, badJSON(err)
	}
	rest, closed := strings.CutPrefix(strings.TrimLeft(inside[decoder.InputOffset():], " \t\r\n`~"), decisionsClose)
	switch {
	case !closed:
		return nil, messages.Invalid.Errorf("the envelope's closing marker does not follow its JSON list")
	case strings.Contains(rest, decisionsOpen):
		return nil, messages.Invalid.Errorf("the answer holds two decisions envelopes; give one")
	case len(decisions) == 0:
		return nil, messages.Invalid.Errorf("the envelope's list is empty; give a decision for each obligation")
	}
	return decisions, nil
}

func badJSON(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return messages.Invalid.Errorf("the envelope holds bad JSON: %v", err)
	case mismatch.Field == "":
		return messages.Invalid.Errorf("the envelope must hold a JSON list of objects")
	default:
		return messages.Invalid.Errorf("in the envelope, %s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
}

// WriteEnvelope is the envelope that carries these decisions.
func WriteEnvelope(decisions ...messages.Decision) string {
	return decisionsOpen + embed(decisions) + decisionsClose
}

// embed is JSON in which no text can form a marker.
func embed(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	// A model must be able to copy a quote just as it sees it.
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return markerStart().ReplaceAllString(strings.TrimSuffix(out.String(), "\n"), `\u005b$1`)
}
