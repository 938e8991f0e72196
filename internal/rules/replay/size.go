// Package replay builds a valid model request from whatever a conversation has
// stored, within the model's window, and says when older rows should be condensed.
package replay

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// bytesPerToken errs high for English and is about right for Korean or code.
	bytesPerToken = 3
	// thinkingBytesPerToken is high because such data is mostly encoding, and servers
	// skip much of it. Counting it at all bounds the memory that a history takes.
	thinkingBytesPerToken = 32
	// messageOverhead is what a chat template adds to each message.
	messageOverhead  = 4
	defaultMaxOutput = 8192
	// minRoom is left for the turn itself, however small the window is said to be.
	minRoom = 400
)

// Estimate is a text's size in tokens, for when no server has counted them.
func Estimate(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

func maxOutput(model messages.Model) int {
	return cmp.Or(model.MaxOutputTokens, min(model.ContextTokens/4, defaultMaxOutput))
}

// promptBudget is the part of the window that a request may fill.
func promptBudget(model messages.Model) int { return model.ContextTokens - maxOutput(model) }

// FitResult cuts a tool's result to the share of the window that one result may have.
func FitResult(text string, model messages.Model) string { return cut(text, resultTokens(model)) }

// ResultBytes is the size of the longest result that [FitResult] leaves whole.
func ResultBytes(model messages.Model) int { return resultTokens(model) * bytesPerToken }

func resultTokens(model messages.Model) int { return promptBudget(model) / 4 }

// cut keeps a long text's head and tail, and says what it left out.
func cut(text string, tokens int) string {
	const markerBytes = 64
	keep := max(tokens*bytesPerToken-markerBytes, markerBytes)
	if len(text) <= keep+markerBytes {
		return text
	}
	head, tail := keep*3/4, len(text)-keep/4
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s\n[… %d bytes cut to fit the model's window …]\n%s", text[:head], tail-head, text[tail:])
}
