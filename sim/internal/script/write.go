package script

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
)

// longestFlow is how long a mapping may be and still go on one line.
const longestFlow = 100

// Write returns YAML that reads back as the mapping, with one entry of a list on each line.
func Write(mapping yamlfile.Node) []byte {
	var out strings.Builder
	writeBlock(&out, mapping, "")
	return []byte(out.String())
}

func writeBlock(out *strings.Builder, mapping yamlfile.Node, indent string) {
	for _, entry := range mapping.Children {
		out.WriteString(indent + quoted(entry.Key) + ":")
		switch {
		case len(entry.Children) > 0 && entry.Shape == yamlfile.List:
			out.WriteString("\n")
			for _, item := range entry.Children {
				out.WriteString(indent + "  - " + flow(item) + "\n")
			}
		case len(entry.Children) > 0 && (indent == "" || len(flow(entry)) > longestFlow):
			out.WriteString("\n")
			writeBlock(out, entry, indent+"  ")
		default:
			out.WriteString(" " + flow(entry) + "\n")
		}
	}
}

func flow(node yamlfile.Node) string {
	parts := make([]string, len(node.Children))
	for i, child := range node.Children {
		parts[i] = flow(child)
		if node.Shape == yamlfile.Mapping {
			parts[i] = quoted(child.Key) + ": " + parts[i]
		}
	}
	switch node.Shape { //nolint:exhaustive // A node with no shape is null.
	case yamlfile.Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case yamlfile.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case yamlfile.Scalar:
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
