package outcome

import (
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// withoutReceipt is what the work has to say to the owner.
func (w Work) withoutReceipt() string {
	receipt, body := ReadReceipt(w.Answer)
	if w.Output == "" {
		return body
	}
	output, line := w.Output, lastLine(w.Answer)
	if at := strings.LastIndex(output, line); at >= 0 && receipt.State == messages.ReceiptValid {
		output = output[:at] + strings.TrimPrefix(output[at+len(line):], "\n")
	}
	return strings.TrimFunc(output, isBlank)
}
