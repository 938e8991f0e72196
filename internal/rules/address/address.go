// Package address decides which web addresses Pippa may fetch, and where it may connect for them.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// MaxBytes bounds an address.
const MaxBytes = 4096

var defaultPorts = map[string]string{"http": "80", "https": "443"}

var hasScheme = lazy.Regexp(`^[A-Za-z][A-Za-z\d+.-]*:(\D|$)`)

// Parse reads an address as a person or a model writes it. One with no scheme is https.
// It drops the fragment, which is never sent. Its errors do not repeat the address.
func Parse(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the address is longer than the limit of %d bytes", MaxBytes)
	}
	if !hasScheme().MatchString(text) {
		text = "https://" + text
	}
	text, _, _ = strings.Cut(text, "#")
	parsed, err := url.Parse(text)
	if err != nil || defaultPorts[parsed.Scheme] == "" || parsed.Hostname() == "" {
		return nil, errors.New("it is not a valid http:// or https:// address")
	}
	parsed.Host = strings.ToLower(parsed.Host)
	parsed.RawQuery = strings.ReplaceAll(parsed.RawQuery, " ", "%20")
	return parsed, nil
}

// Is reports whether a text starts as an address does. No shell command could.
func Is(text string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(text), "://")
	return found && defaultPorts[strings.ToLower(scheme)] != ""
}

// Port is the port that the address is fetched from.
func Port(address *url.URL) string { return cmp.Or(address.Port(), defaultPorts[address.Scheme]) }

// same ignores the spellings that a server does not tell apart.
func same(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && a.User.String() == b.User.String() && a.Hostname() == b.Hostname() && Port(a) == Port(b) &&
		cmp.Or(a.Path, "/") == cmp.Or(b.Path, "/") && unescape(a.RawQuery) == unescape(b.RawQuery)
}

func unescape(query string) string {
	plain, err := url.QueryUnescape(query)
	if err != nil {
		return query
	}
	return plain
}

// Carried is what an address sends to its host, as plain text.
func Carried(address *url.URL) string { return address.Path + " " + unescape(address.RawQuery) }

const notInAddress = `\s\p{Z}<>"\x60\\|`

var (
	mention = lazy.Regexp(`(?i)https?://[^` + notInAddress + `]+|(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?][^` + notInAddress + `]*)?`)
	// nextInList is where one address ends and the next starts with no space between them.
	nextInList = lazy.Regexp(`(?i)[,;]https?://`)
	jsonEscape = strings.NewReplacer(`\/`, "/", `\u0026`, "&")
)

// Mention is an address in a text, with the punctuation that may or may not be its end.
type Mention string

// In lists what reads as an address in prose, Markdown or JSON, with or without its scheme.
func In(text string) []Mention {
	var found []Mention
	text = nextInList().ReplaceAllStringFunc(jsonEscape.Replace(text), func(joined string) string { return " " + joined[1:] })
	for _, run := range mention().FindAllString(text, -1) {
		// The rest of the run may hold another, as [https://a](https://b) does.
		for run != "" {
			end := closingBracket(run)
			found = append(found, Mention(run[:end]))
			run = mention().FindString(run[end:])
		}
	}
	return found
}

// closingBracket finds the first bracket that was opened before the text, or else the text's end.
func closingBracket(text string) int {
	open := 0
	for i, r := range text {
		switch r {
		case '(', '[':
			open++
		case ')', ']':
			open--
		}
		if open < 0 {
			return i
		}
	}
	return len(text)
}

// String is the address without the sentence's punctuation.
func (m Mention) String() string { return strings.TrimRight(string(m), ".,;:!?'*_”’»。、，") }

// readings are the few addresses that a mention may mean. They are few so that the choice among them carries nothing out.
func (m Mention) readings() []string {
	likely := m.String()
	readings := []string{likely}
	if len(m) > len(likely) {
		readings = append(readings, string(m[:len(likely)+1]))
	}
	// Korean, Chinese and Japanese go on after an address with no space.
	if end := strings.IndexFunc(likely, func(r rune) bool { return r > unicode.MaxASCII }); end > 0 {
		readings = append(readings, likely[:end])
	}
	if !Is(likely) {
		readings = append(readings, "http://"+likely)
	}
	return readings
}

// Find returns the address as one of the texts spells it, if any mentions it.
// That spelling is the one to fetch: another's choice of escapes could carry a message.
func Find(texts []string, wanted *url.URL) (*url.URL, bool) {
	for _, text := range texts {
		if !strings.Contains(strings.ToLower(text), wanted.Hostname()) {
			continue
		}
		for _, mentioned := range In(text) {
			for _, reading := range mentioned.readings() {
				if given, err := Parse(reading); err == nil && same(given, wanted) {
					return given, true
				}
			}
		}
	}
	return nil, false
}

// Listed is each address that the texts mention, without the punctuation after it.
func Listed(texts ...string) (listed []string) {
	for _, mentioned := range In(strings.Join(texts, "\n")) {
		listed = append(listed, mentioned.String())
	}
	return listed
}
