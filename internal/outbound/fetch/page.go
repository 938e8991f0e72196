package fetch

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// maxWork bounds what [work] counts. Long articles come to a few million.
const maxWork = 64 << 20

// pageText is a page as Markdown with absolute links: its article if it has one, unless the whole is wanted.
func pageText(source string, location *url.URL, whole bool) (text string, mainOnly bool, err error) {
	document, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", false, fmt.Errorf("the page cannot be read: %w", err)
	}
	title, location := head(document, location)
	if work(document, 0, len(location.String())) > maxWork {
		return title + words(document), false, nil
	}
	// The conversion drops the head, which this reads.
	ifEmpty := withoutText(document, location)
	if !whole && readability.CheckDocument(document) {
		article, err := readability.FromDocument(document, location)
		if err == nil && article.Node != nil {
			document, mainOnly = article.Node, true
		}
	}
	text, err = markdown(document, location)
	if strings.TrimSpace(text) == "" {
		text = ifEmpty
	}
	return title + text, mainOnly, err
}

var refreshTarget = lazy.Regexp(`(?i)url\s*=\s*['"]?([^'"\s]+)`)

// withoutText says why a page is empty, so that a model does not take it for a page with no news.
func withoutText(document *html.Node, location *url.URL) string {
	for node := range document.Descendants() {
		found := refreshTarget().FindStringSubmatch(attribute(node, "content"))
		if found == nil || !strings.EqualFold(attribute(node, "http-equiv"), "refresh") {
			continue
		}
		if target, err := location.Parse(found[1]); err == nil {
			return "The page has moved to " + target.String()
		}
	}
	return "(The page has no text. It may need scripts, which are not run.)"
}

// head returns the page's title as a heading, and the address that its links start from.
func head(document *html.Node, location *url.URL) (title string, linkBase *url.URL) {
	linkBase = location
	for node := range document.Descendants() {
		if node.DataAtom == atom.Body {
			break
		}
		if node.DataAtom == atom.Title {
			title = "Title: " + words(node) + "\n\n"
		}
		if stated, err := location.Parse(attribute(node, "href")); err == nil && node.DataAtom == atom.Base {
			linkBase = stated
		}
	}
	return title, linkBase
}

func markdown(node *html.Node, location *url.URL) (string, error) {
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	convert.Register.TagType("svg", converter.TagTypeRemove, converter.PriorityEarly)
	// A picture's address is of no use to a reader, and may be the whole picture.
	convert.Register.RendererFor("img", converter.TagTypeInline, func(_ converter.Context, w converter.Writer, image *html.Node) converter.RenderStatus {
		_, _ = w.WriteString(attribute(image, "alt"))
		return converter.RenderSuccess
	}, converter.PriorityEarly)
	text, err := convert.ConvertNode(node, converter.WithDomain(location.String()))
	return string(text), err
}

// work estimates the cost of making Markdown, which a small page can blow up: each level of nesting
// copies the text again, each link repeats the page's address, and a table is filled out to a rectangle.
func work(node *html.Node, depth, linkBytes int) int {
	const nodeCost = 16
	sum := (len(node.Data) + nodeCost + strings.Count(node.Data, "\n")*depth) * depth
	if node.DataAtom == atom.A || node.DataAtom == atom.Img {
		sum += linkBytes
	}
	if node.DataAtom == atom.Table {
		sum += cells(node) * nodeCost
	}
	for child := range node.ChildNodes() {
		if sum <= maxWork && !unread(child) {
			sum += work(child, depth+1, linkBytes)
		}
	}
	return sum
}

func cells(table *html.Node) int {
	span := func(cell *html.Node, name string) int {
		stated, _ := strconv.Atoi(attribute(cell, name))
		return min(max(stated, 1), maxWork)
	}
	rows, tallest, widest := 0, 0, 0
	for row := range table.Descendants() {
		if row.DataAtom != atom.Tr {
			continue
		}
		width := 0
		for cell := range row.ChildNodes() {
			width, tallest = width+span(cell, "colspan"), max(tallest, span(cell, "rowspan"))
		}
		rows, widest = rows+1, max(widest, width)
	}
	return min(rows+tallest, maxWork) * min(widest, maxWork)
}

func unread(node *html.Node) bool {
	return node.Type == html.CommentNode || slices.Contains([]atom.Atom{atom.Head, atom.Script, atom.Style, atom.Svg}, node.DataAtom)
}

// words is the text under a node, on one line.
func words(node *html.Node) string {
	var found []string
	var collect func(*html.Node)
	collect = func(node *html.Node) {
		if node.Type == html.TextNode {
			found = append(found, strings.Fields(node.Data)...)
		}
		for child := range node.ChildNodes() {
			if !unread(child) {
				collect(child)
			}
		}
	}
	collect(node)
	return strings.Join(found, " ")
}

func attribute(node *html.Node, name string) string {
	for _, given := range node.Attr {
		if given.Key == name {
			return given.Val
		}
	}
	return ""
}
