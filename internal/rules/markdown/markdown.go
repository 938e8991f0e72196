// Package markdown bounds what formatting untrusted Markdown may cost. A few
// kilobytes of it can stand for gigabytes: a table pads its short rows, a
// reference repeats a long address, and each line revisits every open list.
package markdown

import (
	"bytes"
	"errors"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Room is the most bytes that the text may take once it is formatted. Any text fits as escaped HTML.
func Room(source string) int { return 6*len(source) + 4<<10 }

// Converter turns Markdown, with its tables, into HTML.
type Converter struct {
	markdown goldmark.Markdown
	maxBytes int
}

// NewConverter takes the length of the longest text to parse, because some take the parser quadratic time.
func NewConverter(maxBytes int, options ...goldmark.Option) Converter {
	markdown := goldmark.New(options...)
	markdown.Parser().AddOptions(
		parser.WithBlockParsers(util.Prioritized(tooDeep{parser.NewParagraphParser()}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(filledTables{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
	// The default alignment is a style attribute, which the pages' content security policy forbids.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	markdown.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(tables, 500)))
	return Converter{markdown, maxBytes}
}

// HTML reports false for a text that is too long or outgrows its [Room]. That one is to be shown as it was written.
func (c Converter) HTML(source string) (string, bool) {
	out := boundedWriter{room: Room(source)}
	if len(source) > c.maxBytes || c.markdown.Convert([]byte(source), &out) != nil {
		return "", false
	}
	return out.written.String(), true
}

var errNoRoom = errors.New("the formatted text is too long")

type boundedWriter struct {
	written strings.Builder
	room    int
}

func (w *boundedWriter) Write(more []byte) (int, error) {
	if w.written.Len()+len(more) > w.room {
		return 0, errNoRoom
	}
	return w.written.Write(more)
}

// filledTables leaves as a paragraph any table with more cells than bytes, since the parser makes each missing cell.
type filledTables struct{ parser.ParagraphTransformer }

func (t filledTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	lines, columns, size := paragraph.Lines(), 0, 0
	for i := range lines.Len() {
		segment := lines.At(i)
		line := segment.Value(reader.Source())
		size += len(line)
		if !bytes.ContainsFunc(line, func(r rune) bool { return r > ' ' && !strings.ContainsRune("|-:", r) }) {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	if columns*lines.Len() <= size {
		t.ParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// maxDepth is ten levels of lists, each of which is a list and an item.
const maxDepth = 20

// tooDeep reads the marks of a list or a quotation as text once they are nested past maxDepth.
type tooDeep struct{ parser.BlockParser }

func (tooDeep) Trigger() []byte { return []byte(">-+*0123456789") }

func (tooDeep) CanInterruptParagraph() bool { return true }

func (p tooDeep) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent.Parent(); above != nil; above = above.Parent() {
		depth++
	}
	// A list may hold nothing but items.
	if depth < maxDepth || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}
