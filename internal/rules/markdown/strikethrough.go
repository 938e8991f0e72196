package markdown

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Strikethrough takes only two tildes. One is a range, as in 5~10, or a home folder.
type Strikethrough struct{}

// Trigger is part of [parser.InlineParser].
func (Strikethrough) Trigger() []byte { return []byte{'~'} }

// Parse is part of [parser.InlineParser].
func (Strikethrough) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return extension.NewStrikethroughParser().Parse(parent, block, context)
}

// Extend is part of [goldmark.Extender].
func (s Strikethrough) Extend(markdown goldmark.Markdown) {
	markdown.Parser().AddOptions(parser.WithInlineParsers(util.Prioritized(s, 500)))
	markdown.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500)))
}
