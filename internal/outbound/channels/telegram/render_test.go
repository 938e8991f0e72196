package telegram

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/internal/testkit/telegramtest"
	"github.com/pippa-runtime/pippa/messages"
)

// describe is a part's text, and then each entity with the text that it covers.
func describe(p part) string {
	text, units := p.text, utf16.Encode([]rune(p.text))
	for _, e := range p.entities {
		text += fmt.Sprintf(" {%s%s%s:%s}", e.Type, e.Language, e.Url, string(utf16.Decode(units[e.Offset:e.Offset+e.Length])))
	}
	return text
}

func TestMarkdownArrivesFormatted(t *testing.T) {
	for source, want := range map[string]string{
		"😀 **bold** and _soft_ ~~gone~~":    "😀 bold and soft gone {bold:bold} {italic:soft} {strikethrough:gone}",
		"# Title\r\n- one\n  * two\n3. x":   "Title\n• one\n  • two\n3. x {bold:Title}",
		"**run `a\\*b`**":                   "run a\\*b {bold:run } {code:a\\*b}",
		"```go\nx := *p * *q\n```\nafter":   "x := *p * *q\nafter {prego:x := *p * *q\n}",
		"| a | b |\n|---|---|":              "| a | b |\n|---|---| {pre:| a | b |\n|---|---|}",
		"[docs](https://example.net/a)":     "docs {text_linkhttps://example.net/a:docs}",
		"[plan](notes/plan.md)":             "plan (notes/plan.md)",
		"![](https://example.net/i.png)":    " (https://example.net/i.png)",
		"Map<string> & <b>a_b_c</b> 2 * 3":  "Map<string> & <b>a_b_c</b> 2 * 3",
		"unclosed **bold and [link(":        "unclosed **bold and [link(",
		"[1]: https://example.net/source\n": "[1]: https://example.net/source\n",
		" \n":                               "(no text)",
	} {
		if parts := render(messages.Notice{Body: source}, ""); len(parts) != 1 || describe(parts[0]) != want {
			t.Errorf("%q became %q, want %q", source, describe(parts[0]), want)
		}
	}
}

func TestANameIsNeverMarkup(t *testing.T) {
	notice := messages.Notice{Name: "[x](https://a.example)\n*y*", Status: messages.ApprovalRequired, Body: "Look."}
	const heading = "[x](https://a.example) *y*: approval required"
	for link, want := range map[string]string{
		"https://pippa.example/c": heading + "\nLook.\nopen {bold:" + heading + "} {text_linkhttps://pippa.example/c:open}",
		"http://localhost:7477/c": heading + "\nLook.\nhttp://localhost:7477/c {bold:" + heading + "}",
	} {
		if got := describe(render(notice, link)[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnApprovalShowsTheExactCall(t *testing.T) {
	call := "{\"command\":\"rm *a* ```\u202e\"}"
	got := render(messages.Notice{Kind: messages.NoticeApproval, Name: "shell", Body: call}, "")[0].text
	if want := "Approve this shell call?\nrm *a* ```⟨U+202E⟩"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// delivered checks each part against Telegram's limits, and returns their text and links.
func delivered(t rapid.TB, body string) (text, links string) {
	for _, p := range render(messages.Notice{Body: body}, "https://pippa.example/") {
		for _, form := range []part{p, p.plain()} {
			if err := telegramtest.Check(gotgbot.Message{Text: form.text, Entities: form.entities}); err != nil {
				t.Fatalf("%v: %q", err, form.text)
			}
		}
		text += p.text
		for _, entity := range p.entities {
			links += entity.Url
		}
	}
	return strings.TrimSuffix(text, openLabel), links
}

func textOf(pieces ...string) *rapid.Generator[string] {
	run := rapid.Custom(func(t *rapid.T) string {
		piece := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
		return strings.Repeat(piece, rapid.SampledFrom([]int{1, 1, 1, 2, 60, 700}).Draw(t, "times"))
	})
	return rapid.Map(rapid.SliceOfN(run, 1, 8), func(runs []string) string { return "말" + strings.Join(runs, "") })
}

func keep(text string, wanted func(rune) bool) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return !wanted(r) }))
}

func TestPlainTextIsDeliveredWhole(t *testing.T) {
	t.Parallel()
	visible := func(r rune) bool { return !unicode.IsSpace(r) }
	property.Check(t, func(t *rapid.T) {
		body := textOf("😀", "👩‍👩‍👧", "a", "é", "말", " ", "\n", "\r\n", "\t", "<b>", "&amp;", "\\", ".", ">", "|").Draw(t, "body")
		if got, _ := delivered(t, body); keep(got, visible) != keep(body, visible) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMarkdownLosesOnlyItsMarks(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		body := textOf("😀", "말", "é", " ", "\n", "*", "**", "_", "~~", "`", "```\n", "# ", "- ", "|", "\\", "[", "]", "![", "(", ")",
			"](https://example.net/a)", "](é)", "](https://example.net \"말\")", "<", ">").Draw(t, "body")
		got, links := delivered(t, body)
		for _, letter := range []string{"😀", "말", "é"} {
			if have, want := strings.Count(got+links, letter), strings.Count(body, letter); have < want {
				t.Fatalf("%d of %d %s arrived: %q", have, want, letter, got)
			}
		}
	})
}

func TestManyLinksAllArrive(t *testing.T) {
	address := "https://example.net/" + strings.Repeat("x", 150)
	_, links := delivered(t, strings.Repeat("[a]("+address+") **b**\n", 400))
	if count := strings.Count(links, address); count != 400 {
		t.Errorf("%d links arrived", count)
	}
}

func BenchmarkRender(b *testing.B) {
	for name, piece := range map[string]string{"prose": "Some **bold** and a [link](https://example.net).\n", "brackets": "[a](", "stars": "*a _"} {
		line := strings.Repeat(piece, 4000/len(piece)) + "\n"
		notice := messages.Notice{Body: strings.Repeat(line, 256)}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(notice.Body)))
			for b.Loop() {
				render(notice, "")
			}
		})
	}
}

func TestALongAddressIsNotSentAgainForEveryStyleInItsLabel(t *testing.T) {
	body := "[" + strings.Repeat("*a* ", 500) + "](https://example.net/" + strings.Repeat("x", 1900) + ")"
	parts := render(messages.Notice{Kind: messages.NoticeAnswer, Body: body}, "")
	if len(parts) != 1 || parts[0].text != body {
		t.Errorf("%d bytes became %d messages", len(body), len(parts))
	}
}
