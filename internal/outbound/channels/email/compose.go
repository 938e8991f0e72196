package email

import (
	"cmp"
	"fmt"
	"html"
	netmail "net/mail"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/attempt"
	"github.com/pippa-runtime/pippa/internal/rules/markdown"
	"github.com/pippa-runtime/pippa/messages"
)

// maxMarkdownBytes bounds what is formatted. Longer text is sent as it was written.
const maxMarkdownBytes = 64 << 10

// compose builds the same message at every attempt, so that mail programs drop a second copy.
func compose(settings messages.EmailSettings, send messages.Send, baseURL string) (*mail.Msg, error) {
	from, err := netmail.ParseAddress(settings.From)
	if err != nil {
		return nil, fmt.Errorf("channels.email.from is not an address: %w", err)
	}
	to, err := netmail.ParseAddressList(settings.To)
	if err != nil {
		return nil, fmt.Errorf("channels.email.to is not an address: %w", err)
	}
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(from)
	message.ToMailAddress(to...)
	message.Subject(cmp.Or(attempt.Heading(send.Notice), "Pippa"))
	message.SetDateWithValue(send.QueuedAt)
	domain := from.Address[strings.LastIndexByte(from.Address, '@'):]
	message.SetMessageIDWithValue(string(send.ID) + "." + send.Nonce + domain)
	// This keeps out-of-office replies from coming back.
	message.SetGenHeader("Auto-Submitted", "auto-generated")

	text := attempt.Plain(send.Notice)
	page := `<p style="white-space: pre-wrap">` + html.EscapeString(text) + "</p>"
	if send.Notice.Plain {
		page = preformatted(text)
	} else if text == "" {
		text = attempt.Body(send.Notice)
		page = toHTML(text)
	}
	if lead := attempt.Lead(send.Notice); lead != "" {
		text, page = lead+"\n\n"+text, "<p><strong>"+html.EscapeString(lead)+"</strong></p>"+page
	}
	if link := attempt.Link(send.Notice, baseURL); link != "" {
		text += "\n\nOpen in Pippa: " + link
		page += `<p><a href="` + html.EscapeString(link) + `">Open in Pippa</a></p>`
	}
	message.SetBodyString(mail.TypeTextPlain, text+"\n")
	message.AddAlternativeString(mail.TypeTextHTML, page+"\n")
	return message, nil
}

func toHTML(source string) string {
	page, fits := newConverter().HTML(source)
	if !fits {
		return preformatted(source)
	}
	return page
}

func preformatted(text string) string {
	return `<pre style="white-space: pre-wrap">` + html.EscapeString(text) + "</pre>"
}

// newConverter knows no HTML, so a tag in the source arrives as the text that it is.
func newConverter() markdown.Converter {
	return markdown.NewConverter(maxMarkdownBytes,
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewThematicBreakParser(), 1), util.Prioritized(parser.NewListParser(), 2),
				util.Prioritized(parser.NewListItemParser(), 3), util.Prioritized(parser.NewCodeBlockParser(), 4),
				util.Prioritized(parser.NewATXHeadingParser(), 5), util.Prioritized(parser.NewFencedCodeBlockParser(), 6),
				util.Prioritized(parser.NewBlockquoteParser(), 7), util.Prioritized(parser.NewParagraphParser(), 8),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
				util.Prioritized(parser.NewAutoLinkParser(), 3), util.Prioritized(parser.NewEmphasisParser(), 4),
			),
		)),
		goldmark.WithExtensions(markdown.Strikethrough{}),
		goldmark.WithRendererOptions(
			markdownhtml.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(imageAsText{}, 1))),
	)
}

// imageAsText names an image instead of loading it: its address could carry data to a stranger.
type imageAsText struct{}

func (imageAsText) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindImage, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		image, ok := node.(*ast.Image)
		if entering || !ok {
			return ast.WalkContinue, nil
		}
		_, err := w.WriteString(" (" + html.EscapeString(string(image.Destination)) + ")")
		return ast.WalkContinue, err
	})
}
