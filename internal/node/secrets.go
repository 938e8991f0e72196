package node

import (
	"context"
	"log/slog"
	"os"
	"slices"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
)

// maskWorld masks secrets in all that passes between the actors and the world, so
// that no actor, and so no record, ever has one. A command's output is masked as it
// comes, before it is cut, and requests from outside in [api.Deps.Send].
func (n *Node) maskWorld(world *messages.World) {
	world.Tool, world.Queue = maskResult(n, world.Tool), maskResult(n, world.Queue)
	send, callModel := maskResult(n, world.Send), maskResult(n, world.Model)
	world.Send = func(request messages.Send, done func(messages.SendResult)) messages.Cancel {
		n.mask().In(&request)
		return send(request, done)
	}
	world.Model = func(request messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
		secrets := n.mask()
		if secrets.Empty() {
			return callModel(request, done)
		}
		request.Messages = slices.Clone(request.Messages)
		secrets.In(&request)
		show, held := request.OnText, ""
		if show == nil {
			return callModel(request, done)
		}
		request.OnText = func(text string) {
			text, held = secrets.Split(held + text)
			if text != "" {
				show(text)
			}
		}
		return callModel(request, func(reply messages.ModelReply) {
			if held != "" {
				show(held)
			}
			done(reply)
		})
	}
}

func maskResult[Request, Result any](n *Node, call messages.Call[Request, Result]) messages.Call[Request, Result] {
	return func(request Request, done func(Result)) messages.Cancel {
		return call(request, func(result Result) {
			n.mask().In(&result)
			done(result)
		})
	}
}

// mask knows no secret until the config has been read.
func (n *Node) mask() mask.Mask {
	settings := n.settings.Load()
	if settings == nil {
		return mask.Mask{}
	}
	return mask.Of(settings, os.Getenv)
}

// maskedLog keeps secrets out of the log.
type maskedLog struct {
	slog.Handler
	mask func() mask.Mask
}

func (l maskedLog) Handle(ctx context.Context, record slog.Record) error {
	secrets := l.mask()
	masked := slog.NewRecord(record.Time, record.Level, secrets.Text(record.Message), record.PC)
	for attribute := range record.Attrs {
		if text := secrets.Text(attribute.Value.String()); text != attribute.Value.String() {
			attribute.Value = slog.StringValue(text)
		}
		masked.AddAttrs(attribute)
	}
	return l.Handler.Handle(ctx, masked)
}

func (l maskedLog) WithAttrs(attributes []slog.Attr) slog.Handler {
	return maskedLog{l.Handler.WithAttrs(attributes), l.mask}
}

func (l maskedLog) WithGroup(name string) slog.Handler {
	return maskedLog{l.Handler.WithGroup(name), l.mask}
}
