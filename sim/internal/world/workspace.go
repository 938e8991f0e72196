package world

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// furnish gives the node its workspace, and puts the checker between it and its model and tools.
func (w *World) furnish(world *messages.World) {
	files := readWorkspace(w.scenario.Workspace)
	w.check.Talk.Briefing = func() messages.Briefing {
		briefing := files
		briefing.Starting = w.startingServers()
		if len(briefing.Starting) > 0 {
			briefing.MCPTools = slices.DeleteFunc(slices.Clone(files.MCPTools), func(tool messages.ToolSpec) bool {
				return slices.Contains(briefing.Starting, tool.Server)
			})
		}
		return briefing
	}
	world.Briefing = func() messages.Briefing {
		w.check.Talk.BriefingRead()
		return w.check.Talk.Briefing()
	}
	world.Starting, world.Model, world.Tool = w.startingServers, w.judged(world.Model), w.judgedTool(world.Tool)
}

func readWorkspace(workspace script.Workspace) (files messages.Briefing) {
	if workspace.Persona+workspace.Memory != "" {
		files.Persona, files.Memory = padded(workspace.Persona, workspace.Tokens), padded(workspace.Memory, workspace.Tokens)
	}
	for _, skill := range workspace.Skills {
		for n := range max(skill.Times, 1) {
			files.Skills = append(files.Skills, messages.Skill{
				Name: numbered(skill.Name, n+1), Description: padded(skill.Description, skill.Tokens), Instructions: padded(skill.Instructions, skill.Tokens),
			})
		}
	}
	for _, server := range workspace.Servers {
		for i, name := range slices.Concat(server.Tools, server.Destructive) {
			files.MCPTools = append(files.MCPTools, messages.ToolSpec{
				Name: server.Name + "__" + name, Description: padded("A tool of "+server.Name+".", server.Tokens),
				Parameters: json.RawMessage(`{"type":"object"}`), Server: server.Name, Destructive: i >= len(server.Tools),
			})
		}
	}
	return files
}

func (w *World) startingServers() (names []string) {
	for _, server := range w.scenario.Workspace.Servers {
		if w.node.Uptime() < server.Starts.Std() {
			names = append(names, server.Name)
		}
	}
	return names
}

// attach stores files as the node's edge does, each under a path of its own.
func (w *World) attach(scripted []script.Attachment) *messages.Attachments {
	var files messages.Attachments
	for _, file := range scripted {
		for range max(file.Times, 1) {
			kept := messages.Attachment{Path: "attachments/" + w.next() + "/" + file.Name, Bytes: 1, Unread: file.Unread}
			switch {
			case file.Lost:
				kept.Path, kept.Bytes = file.Name, 0
			case file.Text != "":
				kept.Text = padded(file.Text, file.Tokens)
			case file.Unread == "":
				kept.Picture = kept.Path
			}
			if file.Partial {
				kept.Whole = kept.Path + ".txt"
			}
			files = append(files, kept)
		}
	}
	return files.OrNil()
}

// search answers the search tool from the node's own rows, leaving out those of the turn that asks.
func (w *World) search(request messages.ToolRequest) messages.ToolResult {
	var arguments struct{ Query string }
	// Arguments that cannot be read leave no words, which is refused.
	_ = json.Unmarshal([]byte(request.Call.Arguments), &arguments)
	query, err := terms.Parse(arguments.Query)
	if err != nil {
		return messages.ToolResult{Text: err.Error(), Failed: true}
	}
	const mostHits = 15
	store := w.node.Store()
	first := persistence.Turns.GetOrZero(store, request.Turn).FirstSeq
	var lines []string
	for _, hit := range view.Search(store, view.SearchRequest{Query: query, Limit: mostHits, Skip: func(id persistence.RowID) bool {
		return id.Conversation == request.Conversation && id.Seq >= first
	}}).Items {
		lines = append(lines, fmt.Sprintf("%s #%d: %s", hit.Conversation, hit.Seq, hit.Excerpt))
	}
	return messages.ToolResult{Text: cmp.Or(strings.Join(lines, "\n"), "Nothing holds any of those words.")}
}
