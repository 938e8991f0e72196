package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/pippa-runtime/pippa/internal/outbound/model"
	"github.com/pippa-runtime/pippa/internal/rules/fence"
	"github.com/pippa-runtime/pippa/internal/rules/replay"
	"github.com/pippa-runtime/pippa/messages"
)

// ownersTurn is the kind of turn that is offered the most tools.
var ownersTurn = messages.TurnSpec{Conversation: messages.Master, Origin: messages.FromOwner}

func (e *exam) probeModel(ctx context.Context, entry messages.Model) []Finding {
	keys := "models." + entry.Entry
	if entry.APIKeyEnv != "" && os.Getenv(entry.APIKeyEnv) == "" {
		return []Finding{{Problem, topicModel, fmt.Sprintf("%s has no key: %s is not set", entry.Entry, entry.APIKeyEnv),
			"set it where the node starts, or remove api_key_env if the server wants no key"}}
	}
	client, briefing := model.NewClient(slog.New(slog.DiscardHandler)), messages.Briefing{}
	if e.Running != nil && e.Running.Models != nil {
		client, briefing = e.Running.Models, e.Running.Briefing()
	}
	fitting := func() []messages.ToolSpec {
		return replay.Opening(e.Settings, entry, briefing, ownersTurn, e.now).Tools
	}
	probed, err := client.Probe(ctx, entry, len(fitting()))
	if err != nil {
		return []Finding{{Problem, topicModel, err.Error(), "check its server, and " + keys + " in pippa.yaml or --model"}}
	}
	entry = entry.Within(probed.Limits)
	answers := fmt.Sprintf("%s (%s) answers, with a window of %d tokens", entry.Entry, entry.Name, entry.ContextTokens)
	switch {
	case probed.Limits.NoTools:
		return []Finding{{Warning, topicModel, answers + ", but takes no tools, so it cannot read files, search or schedule",
			"choose a model that has tools, or start its server with tools turned on and restart the node"}}
	case probed.CalledTool:
		answers += ", and calls a tool"
	default:
		answers += "; it took a tool and did not call it, so try `pippa model check`"
	}
	findings := []Finding{{OK, topicModel, answers, ""}}
	offered, why := len(fitting()), "they do not fit its window"
	if most := probed.Limits.MaxTools; most > 0 && most < offered {
		offered, why = most, fmt.Sprintf("its server takes %d", most)
	}
	var names []string
	for _, tool := range fence.Offered(ownersTurn, e.Settings, briefing.MCPTools)[offered:] {
		names = append(names, tool.Name)
	}
	if len(names) > 0 {
		findings = append(findings, Finding{Warning, topicModel,
			fmt.Sprintf("%s is not offered %d tools, because %s: %s", entry.Entry, len(names), why, strings.Join(names, ", ")),
			"remove MCP servers that you do not need, or choose a larger model or context_tokens in " + keys})
	}
	return findings
}
