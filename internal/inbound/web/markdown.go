package web

import (
	"html/template"
	"net/url"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/pippa-runtime/pippa/internal/rules/markdown"
)

// maxMarkdownBytes bounds what is formatted at once. A longer block is shown as it was written.
const maxMarkdownBytes = 32 << 10

var converter = sync.OnceValue(func() markdown.Converter {
	return markdown.NewConverter(maxMarkdownBytes,
		goldmark.WithExtensions(markdown.Strikethrough{}, extension.Linkify),
		goldmark.WithRendererOptions(html.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	)
})

// formatted renders untrusted Markdown.
func formatted(text string) template.HTML {
	if len(text) <= maxMarkdownBytes {
		return formattedAtOnce(text)
	}
	if len(text) > wholeSpeechBytes {
		return verbatim(text)
	}
	var all template.HTML
	for _, piece := range pieces(text, maxMarkdownBytes/4) {
		all += formattedAtOnce(piece)
	}
	return all
}

func formattedAtOnce(text string) template.HTML {
	markup, fits := converter().HTML(text)
	if !fits {
		return verbatim(text)
	}
	return template.HTML(markup) //nolint:gosec // inert escapes all that the text could make active
}

// verbatim keeps the text's own lines and spaces.
func verbatim(text string) template.HTML {
	return template.HTML(`<pre class="verbatim">` + template.HTMLEscapeString(text) + `</pre>`) //nolint:gosec // escaped
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) (head string, cut bool) {
	if len(text) <= limit {
		return text, false
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit], true
}

// inert renders every node that could run or load something. HTML is shown
// as the text it is, rather than dropped: Map<string> must not lose its tail.
type inert struct{}

func (inert) RegisterFuncs(to renderer.NodeRendererFuncRegisterer) {
	to.Register(ast.KindRawHTML, renderRawHTML)
	to.Register(ast.KindHTMLBlock, renderHTMLBlock)
	to.Register(ast.KindLink, renderLink)
	to.Register(ast.KindAutoLink, renderAutoLink)
	to.Register(ast.KindImage, renderImage)
}

func emit(w util.BufWriter, markup string, next ast.WalkStatus) (ast.WalkStatus, error) {
	_, err := w.WriteString(markup)
	return next, err
}

func renderRawHTML(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	raw, ok := node.(*ast.RawHTML)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	return emit(w, template.HTMLEscapeString(string(raw.Segments.Value(source))), ast.WalkSkipChildren)
}

func renderHTMLBlock(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	block, ok := node.(*ast.HTMLBlock)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	text := string(block.Lines().Value(source))
	if block.HasClosure() {
		text += string(block.ClosureLine.Value(source))
	}
	return emit(w, string(verbatim(text)), ast.WalkSkipChildren)
}

func renderLink(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	link, ok := node.(*ast.Link)
	if !ok {
		return ast.WalkContinue, nil
	}
	opening, closing := anchor(util.URLEscape(link.Destination, true))
	if entering {
		return emit(w, opening, ast.WalkContinue)
	}
	return emit(w, closing, ast.WalkContinue)
}

func renderAutoLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	link, ok := node.(*ast.AutoLink)
	if !ok || !entering {
		return ast.WalkContinue, nil
	}
	target := link.URL(source)
	if link.AutoLinkType == ast.AutoLinkEmail {
		target = append([]byte("mailto:"), target...)
	}
	opening, closing := anchor(util.URLEscape(target, false))
	return emit(w, opening+template.HTMLEscapeString(string(link.Label(source)))+closing, ast.WalkSkipChildren)
}

// renderImage shows a link, so that no address in a message is fetched unasked.
func renderImage(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	image, ok := node.(*ast.Image)
	if !ok {
		return ast.WalkContinue, nil
	}
	opening, closing := anchor(util.URLEscape(image.Destination, true))
	switch {
	case !entering:
		return emit(w, closing, ast.WalkContinue)
	case image.HasChildren():
		return emit(w, opening+"Image: ", ast.WalkContinue)
	default:
		return emit(w, opening+"Image", ast.WalkContinue)
	}
}

// anchor returns the tags around a link's text, or none if the target is
// anything but a web address, a mail address or a path.
func anchor(target []byte) (opening, closing string) {
	parsed, err := url.Parse(string(target))
	if err != nil {
		return "", ""
	}
	switch parsed.Scheme {
	case "", "http", "https", "mailto":
		return `<a href="` + template.HTMLEscapeString(string(target)) + `" rel="noreferrer">`, "</a>"
	default:
		return "", ""
	}
}
