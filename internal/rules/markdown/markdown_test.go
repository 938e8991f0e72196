package markdown_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/rules/markdown"
	"github.com/pippa-runtime/pippa/internal/testkit/property"
)

var converter = markdown.NewConverter(64 << 10)

func TestASmallTextCannotStandForAHugeOne(t *testing.T) {
	times := strings.Repeat
	var stairs strings.Builder
	for step := range 40 {
		stairs.WriteString(times("\t", 4*step) + times("- ", 8) + "a\n")
	}
	for name, source := range map[string]string{
		"short rows":               times("|a", 1000) + "|\n" + times("|-", 1000) + "|\n" + times("b\n", 2000),
		"short rows in quotation":  ">" + times("|a", 1000) + "|\n>" + times("|-", 1000) + "|\n" + times(">b\n", 2000),
		"a repeated reference":     "[a]: /" + times("x", 4000) + "\n\n" + times("[a] ", 1000),
		"nested quotations":        times(">", 8000) + "a",
		"nested lists, then blank": times("- ", 2000) + "a" + times("\n", 4000),
		"lists nested by indent":   stairs.String() + times("\n", 4000),
		"nested emphasis":          times("*", 4000) + "a" + times("*", 4000),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		page, _ := converter.HTML(source)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; len(page) > 7*len(source) || allocated > 32<<20 {
			t.Errorf("%s: %d bytes became %d, and %d were allocated", name, len(source), len(page), allocated)
		}
	}
}

func TestOrdinaryTextIsFormatted(t *testing.T) {
	for source, want := range map[string]string{
		"|a|b|c|\n|-|-:|-|\n|1|2|\n|3|\n":                                   `<td align="right">2</td>`,
		"| a | b |\n|---|--:|\n" + strings.Repeat("| 12 | 345 |\n", 1000):   `<td align="right">345</td>`,
		"|a|\n|-|\n|`b\\|c`|":                                               "<code>b|c</code>",
		"- a\n  - b\n    1. c\n       > d\n":                                "<blockquote>",
		"See [this] and [this].\n\n[this]: https://example.net/a/long/path": `<a href="https://example.net/a/long/path">`,
		strings.Repeat("> ", 30) + "deep":                                   "&gt; deep",
	} {
		if page, _ := converter.HTML(source); !strings.Contains(page, want) {
			t.Errorf("%.80q became %.200q, without %s", source, page, want)
		}
	}
}

func TestNoWordIsLostAtAnyDepth(t *testing.T) {
	marks := rapid.SliceOfN(rapid.SampledFrom([]string{"- ", "> ", "1. ", "* ", "- - - - - ", "  ", "\t"}), 0, 30)
	property.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(marks, 1, 6).Draw(t, "lines")
		var source string
		for _, line := range lines {
			source += strings.Join(line, "") + "word\n"
		}
		if page, formatted := converter.HTML(source); formatted && strings.Count(page, "word") != len(lines) {
			t.Fatalf("%q became %q", source, page)
		}
	})
}

func TestOnlyTwoTildesStrikeThrough(t *testing.T) {
	page, _ := markdown.NewConverter(1<<10, goldmark.WithExtensions(markdown.Strikethrough{})).HTML("~~gone~~ in 5~10 or 15~20 minutes")
	if want := "<p><del>gone</del> in 5~10 or 15~20 minutes</p>\n"; page != want {
		t.Errorf("got %q, want %q", page, want)
	}
}

func TestATextThatIsTooLongOrOutgrowsItsRoomIsLeftAsWritten(t *testing.T) {
	for name, source := range map[string]string{
		"too long":    strings.Repeat("a", 64<<10+1),
		"out of room": "[a]: /" + strings.Repeat("x", 1000) + "\n\n" + strings.Repeat("[a] ", 100),
	} {
		if page, formatted := converter.HTML(source); formatted {
			t.Errorf("%s: %d bytes were formatted as %d", name, len(source), len(page))
		}
	}
}
