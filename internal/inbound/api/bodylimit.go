package api

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

// bodyLimit is how large a route's body may be, and how long it may take to arrive.
type bodyLimit struct {
	bytes   int64
	timeout time.Duration
}

var usualBody = bodyLimit{maxBodyBytes, clientTimeout}

// largeBodies are the routes that take files, perhaps from a phone.
var largeBodies = map[string]bodyLimit{
	uploadRoute: {messages.MaxAttachmentBytes, 5 * time.Minute},
	// A chat client sends its whole history each time, with the pictures in base64.
	completionsRoute: {32 << 20, 5 * time.Minute},
}

func bodyLimitOf(pattern string) bodyLimit {
	return cmp.Or(largeBodies[pattern], usualBody)
}

func (l bodyLimit) refusal() string {
	return fmt.Sprintf("the request body is over the limit of %d MiB", l.bytes>>20)
}
