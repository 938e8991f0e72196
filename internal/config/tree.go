package config

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
)

type shape int

const (
	null shape = iota
	scalar
	list
	mapping
)

// value is a YAML value with its aliases resolved. A scalar stays as it was
// typed, so that `name: 007` and `command: true` mean what they say.
type value struct {
	shape shape
	// key is the name that the value has in its mapping, and line is where that is.
	key      string
	line     int
	text     string
	children []value
	// weight is the value's size with every alias written out.
	weight int
}

// maxWeight stops a few lines of nested aliases from standing for gigabytes.
const maxWeight = 4 * textfile.MaxBytes

func (r *reader) build(node ast.Node) value {
	if node == nil || r.err != nil {
		return value{}
	}
	built := value{line: node.GetToken().Position.Line, weight: 16}
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		built = r.build(node.Value)
		r.anchors[node.Name.GetToken().Value] = built
	case *ast.AliasNode:
		target, found := r.anchors[node.Value.GetToken().Value]
		if !found {
			r.fail(built, "no anchor above has this name; put a value that starts with * in quotes")
		}
		target.line = built.line
		return target
	case *ast.TagNode:
		r.fail(built, "put a value that starts with ! in quotes")
	case *ast.LiteralNode:
		built.shape, built.text = scalar, node.Value.Value
	case *ast.SequenceNode:
		built.shape = list
		for _, item := range node.Values {
			r.adopt(&built, r.build(item))
		}
	case *ast.MappingNode:
		built.shape = mapping
		r.buildEntries(&built, node.Values)
	case *ast.MappingValueNode:
		built.shape = mapping
		r.buildEntries(&built, []*ast.MappingValueNode{node})
	default:
		built.shape, built.text = scalar, r.typed(built, node.GetToken())
	}
	built.weight += len(built.text)
	return built
}

// typed puts back the tabs that the parser drops from inside an unquoted value.
func (r *reader) typed(at value, word *token.Token) string {
	source := strings.TrimSpace(word.Origin)
	if word.Type != token.StringType || !strings.Contains(source, "\t") {
		return word.Value
	}
	if strings.Contains(source, "\n") {
		r.fail(at, "a value that goes on over several lines holds a tab; use spaces, or put the value in quotes")
	}
	return source
}

func (r *reader) adopt(parent *value, child value) {
	parent.children = append(parent.children, child)
	parent.weight += child.weight
	if parent.weight > maxWeight {
		r.fail(child, "aliases make the file larger than the limit of %d MiB", maxWeight>>20)
	}
}

func (r *reader) buildEntries(parent *value, entries []*ast.MappingValueNode) {
	var merged []value
	lines := map[string]int{}
	for _, entry := range entries {
		key, child := entry.Key.GetToken(), r.build(entry.Value)
		child.key, child.line = strings.ToLower(strings.TrimSpace(key.Value)), key.Position.Line
		if key.Type == token.MergeKeyType {
			merged = append(merged, child)
			continue
		}
		if first, repeated := lines[child.key]; repeated {
			r.fail(child, "%q is already set on line %d; keep one of them", child.key, first)
		}
		lines[child.key] = child.line
		r.adopt(parent, child)
	}
	for _, source := range merged {
		r.merge(parent, source, lines)
	}
}

// merge applies `<<: *anchor`: keys that the mapping sets itself win.
func (r *reader) merge(parent *value, source value, lines map[string]int) {
	sources := []value{source}
	if source.shape == list {
		sources = source.children
	}
	if slices.ContainsFunc(sources, func(v value) bool { return v.shape != mapping }) {
		r.fail(source, "<< takes an alias of a mapping, as in <<: *defaults")
	}
	// Overridden keys cost time too, so the whole source is weighed.
	parent.weight += source.weight
	if parent.weight > maxWeight || r.err != nil {
		r.fail(source, "aliases make the file larger than the limit of %d MiB", maxWeight>>20)
		return
	}
	for _, from := range sources {
		for _, child := range from.children {
			if _, set := lines[child.key]; !set {
				lines[child.key] = child.line
				parent.children = append(parent.children, child)
			}
		}
	}
}

// at returns the entry with this key or, so that an error still has a line, the mapping itself.
func (v value) at(key string) value {
	for _, child := range v.children {
		if child.key == key {
			return child
		}
	}
	return v
}
