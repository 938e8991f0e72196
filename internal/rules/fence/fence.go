// Package fence decides which tools a turn has, and whether a call may run.
// A model can call a tool that it was not offered, so every call is checked before it runs.
package fence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/pippa-runtime/pippa/messages"
)

// Offered lists the tools that the turn may call, built-in ones first.
func Offered(turn messages.TurnSpec, settings *messages.Settings, mcp []messages.ToolSpec) []messages.ToolSpec {
	return slices.DeleteFunc(slices.Concat(builtIn(), mcp), func(tool messages.ToolSpec) bool {
		return !allowed(turn, settings, tool)
	})
}

// ListsAny reports whether a job's turn lists one of these MCP servers, or a tool of one.
func ListsAny(turn messages.TurnSpec, servers []string) bool {
	return slices.ContainsFunc(turn.Tools, func(entry string) bool {
		named, _, _ := strings.Cut(entry, "__")
		return slices.ContainsFunc(servers, func(server string) bool { return strings.EqualFold(server, named) })
	})
}

func allowed(turn messages.TurnSpec, settings *messages.Settings, tool messages.ToolSpec) bool {
	owner := turn.Origin == messages.FromOwner
	listed := func(name string) bool {
		return turn.Origin == messages.FromJob &&
			slices.ContainsFunc(turn.Tools, func(entry string) bool { return strings.EqualFold(entry, name) })
	}
	if tool.Server != "" {
		// Nobody is there to approve a job's call, so its owner must have named a destructive tool itself.
		return owner || listed(tool.Name) || listed(tool.Server) && !tool.Destructive
	}
	switch tool.Name {
	case messages.ToolRead, messages.ToolSearch, messages.ToolStatus:
		return owner || turn.Origin == messages.FromJob || turn.Origin == messages.FromWake
	case messages.ToolWrite, messages.ToolRemember, messages.ToolFetch:
		return owner || listed(tool.Name)
	case messages.ToolShell:
		return owner && settings.Shell
	default:
		return owner
	}
}

// Permit is a call that the turn may make.
type Permit struct {
	// Call has its arguments as canonical JSON, so what the owner approves is what runs.
	Call          messages.ToolCall
	NeedsApproval bool
	// OnlyAllowedHosts is that of [messages.ToolRequest].
	OnlyAllowedHosts bool
}

// Grant is the id of the lasting approval that would cover the call.
func (p Permit) Grant() messages.GrantID { return GrantFor(p.Call.Name, p.Call.Arguments) }

// GrantFor derives a lasting approval's id from the exact call.
func GrantFor(tool, arguments string) messages.GrantID {
	return messages.GrantID("grant-" + messages.Digest(tool, arguments))
}

// Check returns the call as it may run. Its error is what the model is told.
func Check(turn messages.TurnSpec, settings *messages.Settings, mcp []messages.ToolSpec, known Known, call messages.ToolCall) (Permit, error) {
	tools := slices.Concat(builtIn(), mcp)
	at := slices.IndexFunc(tools, func(tool messages.ToolSpec) bool { return tool.Name == call.Name })
	if at < 0 {
		return Permit{}, fmt.Errorf("refused: there is no tool named %.60q", call.Name)
	}
	if !allowed(turn, settings, tools[at]) {
		return Permit{}, fmt.Errorf("refused: this turn may not use %s", call.Name)
	}
	fields, err := object(call.Arguments)
	if err != nil {
		return Permit{}, err
	}
	permit := Permit{Call: call}
	switch call.Name {
	case messages.ToolShell:
		var command string
		if json.Unmarshal(fields["command"], &command) != nil || strings.TrimSpace(command) == "" {
			return Permit{}, errors.New(`the arguments are not valid: shell needs {"command": "…"}`)
		}
		permit.Call.Arguments, permit.NeedsApproval = canonical(map[string]string{"command": command}), true
	case messages.ToolFetch:
		return checkFetch(turn, settings, known, call)
	case messages.ToolSchedule:
		permit.Call.Arguments = canonical(fields)
		permit.NeedsApproval = scheduleCall(fields).needsApproval(known, func(url string) bool { return known.mayFetch(turn, settings, url) })
	default:
		permit.NeedsApproval = tools[at].Destructive && turn.Origin == messages.FromOwner
		if len(fields) == 0 {
			permit.Call.Arguments = "{}"
		} else if permit.NeedsApproval {
			permit.Call.Arguments = canonical(fields)
		}
	}
	return permit, nil
}

func object(arguments string) (map[string]json.RawMessage, error) {
	fields := map[string]json.RawMessage{}
	if strings.TrimSpace(arguments) != "" && json.Unmarshal([]byte(arguments), &fields) != nil {
		return nil, errors.New("the arguments are not valid: they must be one JSON object")
	}
	return fields, nil
}

// canonical sorts keys, and spells out the characters that a person could not see.
func canonical(value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	// The value was itself decoded from JSON.
	_ = encoder.Encode(value)
	var visible strings.Builder
	for _, r := range strings.TrimSpace(encoded.String()) {
		if unicode.IsPrint(r) {
			visible.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&visible, `\u%04x`, unit)
		}
	}
	return visible.String()
}
