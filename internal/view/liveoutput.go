package view

import "github.com/pippa-runtime/pippa/messages"

// LiveOutput reads a running command's output from a position, and returns the
// next one. The start is 0, and a negative position counts bytes from the end.
type LiveOutput func(position int) (printed messages.Printed, next int)
