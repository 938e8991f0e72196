package web

import (
	"strings"
	"testing"
	"time"
)

func TestMarkdownIsInert(t *testing.T) {
	for text, want := range map[string]string{
		"**b** `c`":                       "<p><strong>b</strong> <code>c</code></p>",
		"5~10 or 20~30, ~~not~~ ~/a ~/b":  "<p>5~10 or 20~30, <del>not</del> ~/a ~/b</p>",
		"Map<string> x":                   "<p>Map&lt;string&gt; x</p>",
		"<script>\na()\n</script>":        "<pre class=\"verbatim\">&lt;script&gt;\na()\n&lt;/script&gt;</pre>",
		"[a](javascript:b())":             "<p>a</p>",
		"[a](JaVaScRiPt:b())":             "<p>a</p>",
		"[a](&#106;avascript&colon;b())":  "<p>a</p>",
		"[a](data:text/html,b)":           "<p>a</p>",
		"<javascript:b()>":                "<p>javascript:b()</p>",
		"![a](data:image/png;base64,AA)":  "<p>Image: a</p>",
		"![cat](https://e.invalid/c.png)": `<p><a href="https://e.invalid/c.png" rel="noreferrer">Image: cat</a></p>`,
		"![](/c.png)":                     `<p><a href="/c.png" rel="noreferrer">Image</a></p>`,
		`[a](/x"onclick="b "t")`:          `<p><a href="/x%22onclick=%22b" rel="noreferrer">a</a></p>`,
		"sam@example.net":                 `<p><a href="mailto:sam@example.net" rel="noreferrer">sam@example.net</a></p>`,
	} {
		if got := strings.TrimSpace(string(formatted(text))); got != want {
			t.Errorf("%q became\n%s, want\n%s", text, got, want)
		}
	}
}

func TestTablesNeedNoInlineStyle(t *testing.T) {
	if got := string(formatted("|a|\n|-:|\n|1|")); strings.Contains(got, "style") || !strings.Contains(got, `<td align="right">`) {
		t.Error(got)
	}
}

func TestTextThatWouldGrowTooMuchIsShownAsWritten(t *testing.T) {
	text := "[a]: /" + strings.Repeat("x", 4000) + "\n\n" + strings.Repeat("[a] ", 1000)
	if got := formatted(text); got != verbatim(text) {
		t.Errorf("%d bytes became %d", len(text), len(got))
	}
}

func TestADayStartsAfterASkippedMidnight(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	got := dayStart(time.Date(2024, 9, 9, 8, 0, 0, 0, santiago), -1)
	if want := "2024-09-08 01:00:00"; got.Format(time.DateTime) != want {
		t.Errorf("the day starts at %v, want %s", got, want)
	}
}
