// Package styled prepares a notice's Markdown for channels that cannot take it as it is.
package styled

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/internal/rules/markdown"
)

// maxFormattedLine bounds what is parsed at once: on some texts a Markdown parser's time grows with the square.
const maxFormattedLine = 4096

const maxURLBytes = 2000

var (
	fencePattern   = lazy.Regexp("^(`{3,}|~{3,}) ?([\\w+#.-]{0,30})$")
	headingPattern = lazy.Regexp(`^#{1,6} +`)
)

// Style is how a stretch of text looks.
type Style struct {
	Bold, Italic, Struck bool
	Code, Block          bool
	Language, Link       string
}

// Span is a stretch of text in one style.
type Span struct {
	Style
	Text string
}

// markdownWriter turns Markdown into spans. Chats have no lists, tables or
// headings, so lines keep the layout that they were written with, and all that
// is not recognised stays as it is.
type markdownWriter struct {
	spans  []Span
	inline parser.Parser
	// fence opened the block of code in hand, if there is one.
	fence, language string
}

// Markdown returns the source as it is if, formatted, it would outgrow its room:
// a link's address is sent again with each change of style in its label.
func Markdown(source string) []Span {
	m := markdownWriter{inline: parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewEmphasisParser(), 3), util.Prioritized(markdown.Strikethrough{}, 4),
		),
	)}
	for line := range strings.Lines(strings.ReplaceAll(source, "\r\n", "\n")) {
		m.line(line)
	}
	size, previous := 0, Style{}
	for _, span := range m.spans {
		size += len(span.Text)
		if span.Style != previous {
			size += len(span.Link)
		}
		previous = span.Style
	}
	if size > markdown.Room(source) {
		return []Span{{Text: source}}
	}
	return m.spans
}

func (m *markdownWriter) write(text string, format Style) {
	if text != "" {
		m.spans = append(m.spans, Span{format, text})
	}
}

func (m *markdownWriter) line(line string) {
	content := strings.TrimSpace(line)
	fence := fencePattern().FindStringSubmatch(content)
	switch {
	case m.fence != "" && fence != nil && fence[2] == "" && strings.HasPrefix(content, m.fence):
		m.fence = ""
	case m.fence != "":
		m.write(line, Style{Block: true, Language: m.language})
	case fence != nil:
		m.fence, m.language = fence[1], fence[2]
	case strings.HasPrefix(content, "|") && strings.HasSuffix(content, "|"):
		m.write(line, Style{Block: true})
	default:
		indent, ending, _ := strings.Cut(line, content)
		m.write(indent, Style{})
		m.prose(content)
		m.write(ending, Style{})
	}
}

func (m *markdownWriter) prose(content string) {
	var format Style
	if marks := headingPattern().FindString(content); marks != "" {
		content, format.Bold = content[len(marks):], true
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

func (m *markdownWriter) children(parent ast.Node, source []byte, format Style) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		m.node(child, source, format)
	}
}

func (m *markdownWriter) node(node ast.Node, source []byte, format Style) {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Value(source)
		if !format.Code {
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
		format.Code = true
	case *ast.Emphasis:
		format.Italic, format.Bold = format.Italic || node.Level == 1, format.Bold || node.Level == 2
	case *extensionast.Strikethrough:
		format.Struck = true
	}
	m.children(node, source, format)
}

// link shows an address that cannot be a link beside its label.
func (m *markdownWriter) link(node ast.Node, source []byte, format Style, address, title string) {
	label, start := format, len(m.spans)
	if Linkable(address) && format.Link == "" && node.HasChildren() {
		label.Link = address
	}
	m.children(node, source, label)
	if label.Link == address && len(m.spans) > start {
		address = ""
	}
	if beside := strings.TrimSpace(address + " " + title); beside != "" {
		m.write(" ("+beside+")", format)
	}
}

// Linkable reports whether a chat takes the address as a link. Telegram refuses
// the whole message over a file's path or a host with no dot.
func Linkable(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && len(address) <= maxURLBytes &&
		(parsed.Scheme == "http" || parsed.Scheme == "https") && strings.Contains(parsed.Hostname(), ".")
}
