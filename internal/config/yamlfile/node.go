// Package yamlfile decodes the YAML that people write, for the config and for
// scenarios. The library parses it; this package bounds it and words its faults.
package yamlfile

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
)

// Shape is the kind of a [Node].
type Shape int

// The shapes.
const (
	Null Shape = iota
	Scalar
	List
	Mapping
)

// Node is a YAML value with its aliases resolved. The library's own values
// will not do: they have no lines, turn `name: 007` into 7, and let a merged
// key override the mapping's own.
type Node struct {
	Shape Shape
	// Key is the value's name in its mapping, in lower case, and Line is where that is.
	Key      string
	Line     int
	Text     string
	Children []Node
	// TypedKey is Key in the letter case that it was typed in.
	TypedKey string
	// size is what the value would take with every alias written out.
	size int
}

// Entry returns a mapping's value for a key. A missing one is null, on the mapping's line.
func (n Node) Entry(key string) Node {
	if at := n.index(key); at >= 0 {
		return n.Children[at]
	}
	return Node{Key: key, Line: n.Line}
}

// Has reports whether a mapping has the key, even with no value.
func (n Node) Has(key string) bool { return n.index(key) >= 0 }

func (n Node) index(key string) int {
	return slices.IndexFunc(n.Children, func(child Node) bool { return child.Key == key })
}

// With returns the mapping with these entries set. A null entry removes its key.
func (n Node) With(entries ...Node) Node {
	n.Shape, n.Children = Mapping, slices.Clone(n.Children)
	for _, entry := range entries {
		switch at := n.index(entry.Key); {
		case at >= 0 && entry.Shape != Null:
			n.Children[at] = entry
		case at >= 0:
			n.Children = slices.Delete(n.Children, at, at+1)
		case entry.Shape != Null:
			n.Children = append(n.Children, entry)
		}
	}
	return n
}

// Pair is a scalar entry of a mapping.
func Pair(key, text string) Node { return Node{Shape: Scalar, Key: key, Text: text} }

// maxSize stops a few lines of nested aliases from standing for gigabytes.
const maxSize = 4 * textfile.MaxBytes

type builder struct {
	Decoder
	anchors map[string]Node
}

func (b *builder) build(parsed ast.Node) Node {
	if parsed == nil || b.Err != nil {
		return Node{}
	}
	node := Node{Line: parsed.GetToken().Position.Line, size: 16}
	switch parsed := parsed.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		node = b.build(parsed.Value)
		b.anchors[parsed.Name.GetToken().Value] = node
	case *ast.AliasNode:
		target, found := b.anchors[parsed.Value.GetToken().Value]
		if !found {
			b.Fail(node.Line, "no anchor above has this name; put a value that starts with * in quotes")
		}
		target.Line = node.Line
		return target
	case *ast.TagNode:
		b.Fail(node.Line, "put a value that starts with ! in quotes")
	case *ast.LiteralNode:
		node.Shape, node.Text = Scalar, parsed.Value.Value
	case *ast.SequenceNode:
		node.Shape = List
		for _, item := range parsed.Values {
			child := b.build(item)
			b.grow(&node, child)
			node.Children = append(node.Children, child)
		}
	case ast.MapNode:
		node.Shape = Mapping
		b.buildEntries(&node, parsed.MapRange())
	default:
		node.Shape, node.Text = Scalar, b.asTyped(parsed.GetToken())
	}
	node.size += len(node.Text)
	return node
}

// asTyped puts back the tabs that the parser drops from inside an unquoted value.
func (b *builder) asTyped(word *token.Token) string {
	source := strings.TrimSpace(word.Origin)
	if word.Type != token.StringType || !strings.Contains(source, "\t") {
		return word.Value
	}
	if strings.Contains(source, "\n") {
		b.Fail(word.Position.Line, "a value that goes on over several lines holds a tab; use spaces, or put the value in quotes")
	}
	return source
}

func (b *builder) grow(parent *Node, child Node) {
	parent.size += child.size
	if parent.size > maxSize {
		b.Fail(child.Line, "aliases make the file larger than the limit of %d MiB", maxSize>>20)
	}
}

func (b *builder) buildEntries(mapping *Node, entries *ast.MapNodeIter) {
	var merged []Node
	lines := map[string]int{}
	for entries.Next() && b.Err == nil {
		key, child := entries.Key().GetToken(), b.build(entries.Value())
		child.TypedKey = strings.TrimSpace(key.Value)
		child.Key, child.Line = strings.ToLower(child.TypedKey), key.Position.Line
		b.grow(mapping, child)
		switch first, repeated := lines[child.Key]; {
		case key.Type == token.MergeKeyType && child.Shape == List:
			merged = append(merged, child.Children...)
		case key.Type == token.MergeKeyType:
			merged = append(merged, child)
		case repeated:
			b.Fail(child.Line, "%q is already set on line %d; keep one of them", child.Key, first)
		default:
			lines[child.Key], mapping.Children = child.Line, append(mapping.Children, child)
		}
	}
	for _, source := range merged {
		if source.Shape != Mapping {
			b.Fail(source.Line, "<< takes an alias of a mapping, as in <<: *defaults")
		}
		for _, child := range source.Children {
			if _, set := lines[child.Key]; !set && b.Err == nil {
				lines[child.Key], mapping.Children = child.Line, append(mapping.Children, child)
			}
		}
	}
}
