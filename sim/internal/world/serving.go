package world

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

type (
	callToModel = messages.Call[messages.ModelRequest, messages.ModelReply]
	callToTool  = messages.Call[messages.ToolRequest, messages.ToolResult]
)

// judged shows the checker all that passes between the node and its model.
func (w *World) judged(model callToModel) callToModel {
	return func(request messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
		call, onText := w.check.Talk.Called(request), request.OnText
		request.OnText = func(text string) {
			if onText != nil {
				onText(text)
			}
			call.Streamed(text)
		}
		cancel := model(request, func(reply messages.ModelReply) {
			call.Replied(reply)
			done(reply)
		})
		return func() {
			call.Abandoned()
			cancel()
		}
	}
}

// judgedTool does the same for tools. A search that has no script is a real one.
func (w *World) judgedTool(tool callToTool) callToTool {
	return func(request messages.ToolRequest, done func(messages.ToolResult)) messages.Cancel {
		call := w.check.Talk.ToolCalled(request)
		var found *messages.ToolResult
		if request.Call.Name == messages.ToolSearch && find(w.scenario.Tools, request.Call.Arguments, messages.ToolSearch) == nil {
			found = new(w.search(request))
		}
		cancel := tool(request, func(result messages.ToolResult) {
			result = *cmp.Or(found, &result)
			call.Returned(result)
			done(result)
		})
		return func() {
			call.Abandoned()
			cancel()
		}
	}
}

// serve gives a reply the ways of its server. Tool calls always come with a signature.
func (w *World) serve(reply messages.ModelReply, how script.Serving) messages.ModelReply {
	if len(reply.Calls) == 1 {
		first := reply.Calls[0]
		for range how.Calls - 1 {
			reply.Calls = append(reply.Calls, w.toolCall(first.Name, first.Arguments))
		}
		for i := range reply.Calls {
			reply.Calls[i].ID = cmp.Or(how.CallID, reply.Calls[i].ID)
		}
	}
	switch {
	case reply.Err != nil:
		reply.Err.RetryAfter, reply.Err.OfRequest = how.RetryAfter.Std(), how.OfRequest
	case len(reply.Calls) > 0:
		reply.Thinking = fmt.Appendf(nil, `"signed %s"`, reply.Calls[0].ID)
	case how.Thinks:
		reply.Thinking = fmt.Appendf(nil, `"thought %s"`, w.next())
	}
	if how.Uncounted {
		reply.Tokens = messages.Tokens{}
	}
	reply.Limits = messages.ModelLimits{ContextTokens: how.Window, NoTools: how.NoTools, NoPictures: how.NoPictures}
	reply.PicturesRefused = how.RefusesPictures
	return reply
}

// startStream sends what comes at once of a reply's text, and returns what sends the rest.
func startStream(request messages.ModelRequest, text string, early bool) (finish func()) {
	if early && len(text) > 1 {
		start := strings.ToValidUTF8(text[:len(text)/2], "")
		request.OnText(start)
		text = text[len(start):]
	}
	return func() {
		if text != "" {
			request.OnText(text)
		}
	}
}
