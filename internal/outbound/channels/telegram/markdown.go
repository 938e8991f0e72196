package telegram

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/pippa-runtime/pippa/internal/rules/markdown"
)

// maxFormattedLine bounds what is parsed at once: on some texts a Markdown parser's time grows with the square.
const maxFormattedLine = 4096

var (
	fencePattern   = regexp.MustCompile("^(`{3,}|~{3,}) ?([\\w+#.-]{0,30})$")
	headingPattern = regexp.MustCompile(`^#{1,6} +`)
)

// markdownWriter writes Markdown into a document. Telegram has no lists, tables or
// headings, so lines keep the layout that they were written with, and all that
// is not recognised stays as it is.
type markdownWriter struct {
	*document
	inline parser.Parser
	// fence opened the block of code in hand, if there is one.
	fence, language string
}

// writeMarkdown writes the source as it is if, formatted, it would outgrow its room:
// a link's address is sent again with each change of style in its label.
func (d *document) writeMarkdown(source string) {
	before := *d
	m := markdownWriter{document: d, inline: parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewEmphasisParser(), 3), util.Prioritized(extension.NewStrikethroughParser(), 4),
		),
	)}
	for line := range strings.Lines(strings.ReplaceAll(source, "\r\n", "\n")) {
		m.line(line)
	}
	size := len(d.units) - len(before.units)
	for _, styled := range d.spans[len(before.spans):] {
		size += len(styled.link)
	}
	if size > markdown.Room(source) {
		*d = before
		d.write(source, style{})
	}
}

func (m *markdownWriter) line(line string) {
	content := strings.TrimSpace(line)
	fence := fencePattern.FindStringSubmatch(content)
	switch {
	case m.fence != "" && fence != nil && fence[2] == "" && strings.HasPrefix(content, m.fence):
		m.fence = ""
	case m.fence != "":
		m.write(line, style{block: true, language: m.language})
	case fence != nil:
		m.fence, m.language = fence[1], fence[2]
	case strings.HasPrefix(content, "|") && strings.HasSuffix(content, "|"):
		m.write(line, style{block: true})
	default:
		indent, ending, _ := strings.Cut(line, content)
		m.write(indent, style{})
		m.prose(content)
		m.write(ending, style{})
	}
}

func (m *markdownWriter) prose(content string) {
	var format style
	if marks := headingPattern.FindString(content); marks != "" {
		content, format.bold = content[len(marks):], true
	} else if strings.HasPrefix(content, "- ") || strings.HasPrefix(content, "* ") {
		content = "•" + content[1:]
	}
	if len(content) > maxFormattedLine || !strings.ContainsAny(content, "*_`~[") {
		m.write(content, format)
		return
	}
	source := []byte(strings.TrimSpace(content))
	m.children(m.inline.Parse(text.NewReader(source)), source, format)
}

func (m *markdownWriter) children(parent ast.Node, source []byte, format style) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		m.node(child, source, format)
	}
}

func (m *markdownWriter) node(node ast.Node, source []byte, format style) {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Value(source)
		if !format.code {
			value = util.UnescapePunctuations(value)
		}
		m.write(string(value), format)
	case *ast.Link:
		m.link(node, source, format, string(node.Destination), string(node.Title))
		return
	case *ast.Image:
		m.link(node, source, format, string(node.Destination), string(node.Title))
		return
	case *ast.CodeSpan:
		format.code = true
	case *ast.Emphasis:
		format.italic, format.bold = format.italic || node.Level == 1, format.bold || node.Level == 2
	case *extensionast.Strikethrough:
		format.struck = true
	}
	m.children(node, source, format)
}

// link shows an address that cannot be a link beside its label.
func (m *markdownWriter) link(node ast.Node, source []byte, format style, address, title string) {
	label, start := format, len(m.units)
	if linkable(address) && format.link == "" && node.HasChildren() {
		label.link = address
	}
	m.children(node, source, label)
	if label.link == address && len(m.units) > start {
		address = ""
	}
	if beside := strings.TrimSpace(address + " " + title); beside != "" {
		m.write(" ("+beside+")", format)
	}
}
