package fetch

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// read sets the page's text. Feeds are often served under another type, so they are known by their content.
func (p *Page) read(body []byte, contentType string, whole bool) error {
	sniffed := http.DetectContentType(body)
	kind, parameters, _ := mime.ParseMediaType(contentType)
	if !strings.HasPrefix(sniffed, "text/") && !strings.HasPrefix(kind, "text/") {
		return fmt.Errorf("it is %.60s, and only pages, feeds, JSON and text can be read", cmp.Or(kind, sniffed))
	}
	text := decode(body, parameters["charset"])
	entries, isFeed := feedText(text, p.URL)
	switch {
	case isFeed:
		p.Text = entries
	case kind == "text/html", kind == "application/xhtml+xml", kind == "" && strings.HasPrefix(sniffed, "text/html"):
		var err error
		p.Text, p.MainOnly, err = pageText(text, p.URL, whole)
		return err
	default:
		p.Text = text
	}
	return nil
}

var xmlEncoding = lazy.Regexp(`^\s*<\?xml[^>]*\sencoding=["']([\w-]+)["'][^>]*>`)

// decode returns the body in UTF-8, less any XML declaration, which would still name the old encoding.
func decode(body []byte, label string) string {
	if declared := xmlEncoding().FindSubmatch(body); declared != nil {
		label, body = cmp.Or(label, string(declared[1])), body[len(declared[0]):]
	}
	encoding, _ := charset.Lookup(label)
	switch {
	case encoding != nil:
	// The last character may have been cut at the limit.
	case utf8.Valid(body), len(body) == maxBytes && len(bytes.ToValidUTF8(body, nil)) > maxBytes-utf8.UTFMax:
		encoding = unicode.UTF8
	default:
		encoding, _, _ = charset.DetermineEncoding(body, "")
	}
	// These decoders replace what they cannot read, and do not fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body)
	return strings.ReplaceAll(string(decoded), "\x00", "")
}
