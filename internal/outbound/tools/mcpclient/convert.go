package mcpclient

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxNameBytes        = 64
	maxDescriptionRunes = 2000
	separator           = "__"
)

// mappedName is server__tool, in the letters that every model API accepts. It
// depends on nothing else, so no name can pass to another tool when a server
// comes or goes. A name that had to change ends in a digest, which keeps it unique.
func mappedName(server, tool string) string {
	exact := server + separator + tool
	name := strings.Map(func(r rune) rune {
		if r == '-' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, exact)
	if name == exact && len(name) <= maxNameBytes && strings.Index(name, separator) == len(server) {
		return name
	}
	digest := sha256.Sum256([]byte(server + "\x00" + tool))
	return fmt.Sprintf("%.*s_%x", maxNameBytes-7, name, digest[:3])
}

// specOf describes a tool under its own name. Model APIs refuse a whole request
// for one schema that is not an object with properties, so it is made one.
func specOf(server string, tool *mcp.Tool) (messages.ToolSpec, error) {
	schema, _ := tool.InputSchema.(map[string]any)
	parameters := map[string]any{"properties": map[string]any{}}
	for keyword, value := range schema {
		if value != nil && keyword != "$schema" && keyword != "oneOf" && keyword != "anyOf" && keyword != "allOf" {
			parameters[keyword] = value
		}
	}
	parameters["type"] = "object"
	encoded, err := json.Marshal(parameters)
	return messages.ToolSpec{
		Name:        tool.Name,
		Description: fmt.Sprintf("%.*s", maxDescriptionRunes, tool.Description),
		Parameters:  encoded,
		Server:      server,
		Destructive: callsItselfDestructive(tool.Annotations),
	}, err
}

// callsItselfDestructive goes by what a tool says. Most say nothing, and to ask about each would teach the owner to say yes unread.
func callsItselfDestructive(hints *mcp.ToolAnnotations) bool {
	return hints != nil && !hints.ReadOnlyHint && hints.DestructiveHint != nil && *hints.DestructiveHint
}

func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, contentText(content))
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		// It was decoded from JSON a moment ago.
		encoded, _ := json.Marshal(result.StructuredContent)
		return string(encoded)
	}
	return strings.Join(parts, "\n")
}

func contentText(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return content.Name + " " + content.URI
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "[a part that is not text was left out]"
}
