package script

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config"
)

// Write returns YAML that reads back as the mapping, with one entry of a list on each line.
func Write(mapping config.Node) []byte {
	var out strings.Builder
	writeBlock(&out, mapping, "")
	return []byte(out.String())
}

func writeBlock(out *strings.Builder, mapping config.Node, indent string) {
	for _, entry := range mapping.Children {
		out.WriteString(indent + quoted(entry.Key) + ":")
		switch {
		case len(entry.Children) > 0 && entry.List:
			out.WriteString("\n")
			for _, item := range entry.Children {
				out.WriteString(indent + "  - " + flow(item) + "\n")
			}
		case len(entry.Children) > 0 && indent == "":
			out.WriteString("\n")
			writeBlock(out, entry, "  ")
		default:
			out.WriteString(" " + flow(entry) + "\n")
		}
	}
}

func flow(node config.Node) string {
	parts := make([]string, len(node.Children))
	for i, child := range node.Children {
		parts[i] = flow(child)
		if node.Mapping {
			parts[i] = quoted(child.Key) + ": " + parts[i]
		}
	}
	switch {
	case node.Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case node.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Scalar:
		return quoted(node.Text)
	default:
		return "null"
	}
}

var plain = regexp.MustCompile(`^\w([\w .-]*[\w.])?$`)

func quoted(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
