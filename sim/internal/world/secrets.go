package world

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
)

// keepSecrets prepares to mask the scenario's secrets where the node does: in what goes to a model, and in what commands, hooks and pings bring.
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
}

func (w *World) masked(request messages.ModelRequest) messages.ModelRequest {
	if !w.secrets.Empty() {
		request.Messages = slices.Clone(request.Messages)
		w.secrets.In(&request)
	}
	return request
}
