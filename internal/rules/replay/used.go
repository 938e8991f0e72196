package replay

import (
	"cmp"

	"github.com/pippa-runtime/pippa/messages"
)

// Used is a call's tokens, with an estimate of those that the server did not
// report. A call that the server rejected used none.
func Used(request messages.ModelRequest, reply messages.ModelReply) messages.Tokens {
	if reply.Err != nil && reply.Err.Kind != messages.ModelIncomplete && reply.Tokens.Total() == 0 {
		return messages.Tokens{}
	}
	written := Estimate(reply.Text)
	for _, made := range reply.Calls {
		written += Estimate(made.Name + made.Arguments)
	}
	used := reply.Tokens
	used.Input = cmp.Or(max(used.Input, 0), request.Estimate)
	used.Output = cmp.Or(max(used.Output, 0), min(written, request.MaxTokens))
	return used
}
