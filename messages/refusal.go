package messages

import (
	"errors"
	"fmt"
)

// RefusalKind says why a request was turned down. The HTTP edge maps each to a status.
type RefusalKind string

// The kinds of refusal.
const (
	Invalid     RefusalKind = "invalid"
	Conflict    RefusalKind = "conflict"
	Forbidden   RefusalKind = "forbidden"
	NotFound    RefusalKind = "not_found"
	TooMany     RefusalKind = "too_many"
	Unavailable RefusalKind = "unavailable"
)

// Refusal is an error whose message is meant for the caller.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Errorf returns a [Refusal] of this kind.
func (k RefusalKind) Errorf(format string, args ...any) error {
	return &Refusal{Kind: k, Message: fmt.Sprintf(format, args...)}
}

// RefusalOf returns the kind of refusal in err, or "" if it holds none.
func RefusalOf(err error) RefusalKind {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Kind
	}
	return ""
}
