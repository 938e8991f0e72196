package world

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
)

// keepSecrets masks the scenario's secrets where the node does: in what goes to a model, and in what commands, hooks and pings bring.
func (w *World) keepSecrets() {
	if len(w.scenario.Secrets) == 0 {
		return
	}
	var names []string
	values := map[string]string{}
	for _, line := range w.scenario.Secrets {
		name, value, _ := strings.Cut(line, "=")
		names, values[name] = append(names, name), value
	}
	w.secrets = mask.Of(w.scenario.Settings, func(name string) string { return values[name] }, names...)
	callModel := w.node.World.Model
	w.node.World.Model = func(request messages.ModelRequest, done func(messages.ModelReply)) messages.Cancel {
		request.Messages = slices.Clone(request.Messages)
		w.secrets.In(&request)
		return callModel(request, done)
	}
}
