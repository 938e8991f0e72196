package outcome

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	receiptLabel = "CRON_OUTCOME"
	// maxSummaryRunes is more than a line shows, and keeps a run's record small.
	maxSummaryRunes = 1000
	byteOrderMark   = '\ufeff'
)

// ReadReceipt reads the last non-blank line of an answer. It also returns the
// trimmed answer, less that line if it was a valid receipt.
func ReadReceipt(answer string) (messages.Receipt, string) {
	answer = strings.TrimFunc(answer, isBlank)
	lastBreak := strings.LastIndexAny(answer, "\r\n")
	rest, labelled := strings.CutPrefix(strings.TrimFunc(answer[lastBreak+1:], isMarkup), receiptLabel)
	if !labelled {
		return messages.Receipt{State: messages.ReceiptMissing, Status: messages.Unknown}, answer
	}
	receipt, problem := decodeReceipt(rest)
	if problem != "" {
		return messages.Receipt{State: messages.ReceiptMalformed, Status: messages.Unknown, Problem: problem}, answer
	}
	return receipt, strings.TrimFunc(answer[:lastBreak+1], isBlank)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

// isMarkup matches the markup that models put around the parts of a line: spaces, bold and backticks.
func isMarkup(r rune) bool { return isBlank(r) || r == '*' || r == '_' || r == '`' }

func decodeReceipt(afterLabel string) (receipt messages.Receipt, problem string) {
	object, found := strings.CutPrefix(strings.TrimLeftFunc(afterLabel, isMarkup), ":")
	if !found {
		return receipt, "no colon follows " + receiptLabel
	}
	return decodeReceiptObject(strings.TrimLeftFunc(object, isMarkup))
}

func decodeReceiptObject(object string) (receipt messages.Receipt, problem string) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &fields) != nil || fields == nil {
		return receipt, "the rest of its line is not one JSON object"
	}
	text := func(name string) (string, bool) {
		var value string
		ok := fields[name] == nil || json.Unmarshal(fields[name], &value) == nil
		return clip(strings.TrimSpace(value), maxSummaryRunes), ok
	}
	status, _ := text("status")
	summary, isText := text("summary")
	key, isKeyText := text("key")
	if !isKeyText {
		key = clip(string(fields["key"]), maxSummaryRunes)
	}
	receipt = messages.Receipt{State: messages.ReceiptValid, Status: messages.Status(strings.ToLower(status)), Summary: summary, Key: key}
	switch {
	case !receipt.Status.Claimable():
		problem = fmt.Sprintf("%.40q is not a status that a worker may give", status)
	case !isText:
		problem = "its summary is not text"
	case receipt.Status.Actionable() && summary == "":
		problem = fmt.Sprintf("%s needs a summary", receipt.Status)
	}
	return receipt, problem
}

// clip cuts text to so many code points, the last of them an ellipsis.
func clip(text string, runes int) string {
	count, cut := 0, 0
	for offset := range text {
		count++
		if count == runes {
			cut = offset
		} else if count > runes {
			return text[:cut] + "…"
		}
	}
	return text
}
