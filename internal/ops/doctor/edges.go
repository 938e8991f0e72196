package doctor

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/internal/outbound/guard"
	"github.com/pippa-runtime/pippa/internal/outbound/queue"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

// probe asks every model and queue at once, so that dead servers cost one timeout and not one each.
func (e *exam) probe(ctx context.Context) {
	if len(e.Settings.Models) == 0 {
		e.add(Warning, topicModel, "there is no model, so only command and remind jobs work",
			"start with --model ollama/NAME, openai/NAME or anthropic/NAME, or add models to pippa.yaml")
	}
	var probes []func() []Finding
	for _, name := range slices.Sorted(maps.Keys(e.Settings.Models)) {
		probes = append(probes, func() []Finding { return e.probeModel(ctx, e.Settings.Models[name]) })
	}
	for _, name := range slices.Sorted(maps.Keys(e.Settings.Queues)) {
		probes = append(probes, func() []Finding { return []Finding{probeQueue(ctx, e.Settings.Queues[name])} })
	}
	found := make([][]Finding, len(probes))
	var probing sync.WaitGroup
	for i, probe := range probes {
		probing.Go(func() {
			err := guard.Call(slog.Default(), "the check of a model or queue", func() { found[i] = probe() })
			if err != nil {
				found[i] = []Finding{{Problem, topicNode, err.Error(), "report the panic, with the lines that the log has about it"}}
			}
		})
	}
	probing.Wait()
	e.findings = append(e.findings, slices.Concat(found...)...)
}

func probeQueue(ctx context.Context, entry messages.Queue) Finding {
	snapshot := queue.Read(ctx, entry)
	if snapshot.Error != "" {
		return Finding{Problem, topicQueue, fmt.Sprintf("%s cannot be read, so new drafts may go unheard: %s", entry.Name, snapshot.Error),
			"start its app or make its folder, or correct queues." + entry.Name + " in pippa.yaml"}
	}
	return Finding{OK, topicQueue, fmt.Sprintf("%s can be read; pending drafts: %d", entry.Name, len(snapshot.Drafts)), ""}
}

func (e *exam) channels() {
	if e.Store == nil {
		return
	}
	for _, state := range view.Channels(e.Store, e.Settings) {
		before := len(e.findings)
		if e.Running != nil {
			for _, problem := range e.Running.Channels {
				if problem.Channel == state.Channel {
					e.add(Problem, topicChannel, fmt.Sprintf("%s: %s", state.Channel, problem.What), problem.Fix)
				}
			}
		} else if unsent := state.Waiting + state.GivenUp; unsent > 0 {
			e.add(Warning, topicChannel, fmt.Sprintf("%s has messages that are not sent: %d", state.Channel, unsent),
				"start the node, and see `pippa outbox`")
		}
		if len(e.findings) == before {
			e.fine(topicChannel, "%s has no known fault; `pippa channel test %[1]s` sends a message", state.Channel)
		}
		e.lastPoll(state.Channel)
	}
}

func (e *exam) mcpServers() {
	remedy := func(name string) string { return "start or install it, or correct mcp." + name + " in pippa.yaml" }
	if e.Running == nil {
		for _, name := range slices.Sorted(maps.Keys(e.Settings.MCP)) {
			if command := e.Settings.MCP[name].Command; len(command) > 0 {
				if _, err := exec.LookPath(command[0]); err != nil {
					e.add(Warning, topicMCP, fmt.Sprintf("%s: %v", name, err), remedy(name))
				}
			}
		}
		return
	}
	for _, server := range e.Running.Servers {
		switch {
		case server.Starting():
			e.add(Warning, topicMCP, server.Name+" is still starting, so its tools are not known yet", "run `pippa doctor` again in a minute")
		case server.Problem != "":
			e.add(Problem, topicMCP, fmt.Sprintf("%s is not connected, so turns lack its tools: %s", server.Name, server.Problem), remedy(server.Name))
		default:
			e.fine(topicMCP, "%s is connected; tools: %d", server.Name, server.Tools)
		}
		if len(server.Lacks) > 0 {
			e.add(Warning, topicMCP, fmt.Sprintf("%s has no tool named %s", server.Name, strings.Join(server.Lacks, ", ")),
				"correct mcp."+server.Name+".tools in pippa.yaml")
		}
	}
}
