package outcome

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

// NeedsSecondAsk returns the record that a second ask starts from, or nil if the answer calls for none.
func NeedsSecondAsk(turn messages.TurnSpec, model messages.Model, answer string) *messages.SecondAsk {
	if !turn.AskReceipt || model.NoSecondAsk {
		return nil
	}
	first, _ := ReadReceipt(answer)
	if first.State == messages.ReceiptValid {
		return nil
	}
	return &messages.SecondAsk{First: first}
}

// fenced is a text that is one Markdown code block and nothing else.
var fenced = lazy.Regexp("(?s)^```\\w*\\s(.*)```$")

// ReadSecondReply completes the record. The reply must be one JSON object, as a
// schema makes it, or end with a receipt line, as any answer may. Where the
// server has no schemas, models put the whole reply in a code block, which says nothing more.
func ReadSecondReply(ask messages.SecondAsk, reply string) messages.SecondAsk {
	reply = strings.TrimFunc(reply, isBlank)
	if block := fenced().FindStringSubmatch(reply); block != nil && !strings.Contains(block[1], "\n```") {
		reply = strings.TrimFunc(block[1], isBlank)
	}
	receipt, _ := ReadReceipt(reply)
	problem := receipt.Problem
	if strings.HasPrefix(reply, "{") && json.Valid([]byte(reply)) {
		receipt, problem = decodeReceiptObject(reply)
	}
	switch {
	case problem != "":
		ask.Problem = "its receipt is malformed (" + problem + ")"
	case receipt.State != messages.ReceiptValid:
		ask.Problem = "its reply is not a receipt"
	default:
		ask.Receipt = &receipt
	}
	return ask
}

func whySecondAsk(ask messages.SecondAsk) string {
	first := "The answer's last line is not a receipt"
	if ask.First.State == messages.ReceiptMalformed {
		first = fmt.Sprintf("The receipt on the last line is malformed (%s)", ask.First.Problem)
	}
	const (
		asked   = ", so Pippa asked the model once more, for the receipt alone.\n"
		unknown = "That counts as unknown: Pippa never guesses from prose."
	)
	problem := strings.TrimSuffix(strings.Join(strings.Fields(ask.Problem), " "), ".")
	switch {
	case ask.Receipt != nil:
		return fmt.Sprintf("%s%sThe receipt that it then gave said %s.", first, asked, ask.Receipt.Status)
	case ask.Unsent:
		return fmt.Sprintf("%s, and the model could not be asked again: %s.\n%s", first, problem, unknown)
	default:
		return fmt.Sprintf("%s%sThe second ask brought none: %s. %s", first, asked, problem, unknown)
	}
}
