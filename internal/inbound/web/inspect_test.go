package web_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// faults lists what scrolls sideways, tabs that wrap, controls with no label or out of the keyboard's reach, and ids that are used twice.
const faults = `[
	...[...document.querySelectorAll("html, nav, nav a, .count, main, .dock, .scroller")]
		.filter((e) => e.scrollWidth > e.clientWidth).map((e) => "too wide: " + e.cloneNode().outerHTML),
	...[...document.querySelectorAll("input:not([type=hidden]), textarea, select, button")]
		.filter((e) => !e.labels.length && !e.ariaLabel && !(e.matches("button") && e.textContent)).map((e) => "no label: " + e.outerHTML),
	...[...document.querySelectorAll("a[href], input, textarea, select, button, summary")]
		.filter((e) => e.tabIndex < 0 && e.checkVisibility() && !e.closest("[aria-hidden]")).map((e) => "out of reach: " + e.outerHTML),
	...(innerWidth > 320 && new Set([...document.querySelectorAll(".top nav a")].map((e) => e.offsetTop)).size > 1 ? ["the tabs take two rows"] : []),
	...[...document.querySelectorAll("[id]")].filter((e) => document.getElementById(e.getAttribute("id")) !== e)
		.map((e) => "a second #" + e.getAttribute("id")),
]`

// inspect checks the page on a phone and on a desk. If PIPPA_SCREENSHOTS names a folder, it also leaves pictures there.
func (b *tab) inspect(name string) {
	b.t.Helper()
	for _, width := range []int64{320, 390, 1280} {
		b.resize(width, 800)
		// The narrowest phone also has its text half as large again.
		evaluate[string](b, `document.documentElement.style.fontSize = %q`, map[int64]string{320: "22.5px"}[width])
		for _, fault := range evaluate[[]string](b, "%s", faults) {
			b.t.Errorf("%s at %d pixels: %s", name, width, fault)
		}
		if dir := os.Getenv("PIPPA_SCREENSHOTS"); dir != "" {
			b.photograph(filepath.Join(dir, fmt.Sprint(name, "-", width)), width)
		}
	}
}

// photograph makes the window as tall as the page, and saves it in both themes.
func (b *tab) photograph(prefix string, width int64) {
	b.t.Helper()
	b.resize(width, 800+evaluate[int64](b, `((e) => e.scrollHeight - e.clientHeight)(document.querySelector("main"))`))
	defer b.resize(width, 800)
	for _, scheme := range []string{"dark", "light"} {
		b.theme(scheme)
		if err := os.WriteFile(prefix+"-"+scheme+".png", run(b, chromedp.CaptureScreenshot()), 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
}
