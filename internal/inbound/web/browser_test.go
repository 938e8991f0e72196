package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/pippa-runtime/pippa/internal/testkit/testenv"
)

const patience = 30 * time.Second

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	status := m.Run()
	closeBrowser()
	os.Exit(status)
}

// browser is the one Chromium that all tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.StartTimeout(2*patience))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() {
		cancel()
		release()
	}
	return ctx, chromedp.Do(ctx)
})

// tab is a browser tab. Its test fails on any console error that it did not expect.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	errors   []string
	expected []string
}

func needBrowser(t *testing.T) context.Context {
	t.Helper()
	testenv.Program(t, "chromium")
	shared, err := browser()
	if err != nil {
		t.Fatal(err)
	}
	return shared
}

func openTab(t *testing.T, link string) *tab {
	t.Helper()
	// A window of its own keeps the tab visible, and so live, beside other tests' tabs.
	ctx, cancel := chromedp.NewContext(needBrowser(t), chromedp.WithNewWindow(true))
	b := &tab{t: t, ctx: ctx}
	console := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				b.mu.Lock()
				b.errors = append(b.errors, message.Text+" "+message.URL)
				b.mu.Unlock()
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		listening.Wait()
		for _, text := range b.errors {
			if !slices.ContainsFunc(b.expected, func(part string) bool { return strings.Contains(text, part) }) {
				t.Errorf("console error: %s", text)
			}
		}
	})
	b.resize(1280, 800)
	b.visit(link)
	return b
}

// expectError allows console errors that hold this text, as a refused request makes.
func (b *tab) expectError(parts ...string) { b.expected = append(b.expected, parts...) }

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, height))
}

func (b *tab) theme(scheme string) {
	b.t.Helper()
	run(b, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		return err
	}))
}

func (b *tab) visit(link string) {
	b.t.Helper()
	run(b, chromedp.Navigate(link))
	b.waitLive()
}

func (b *tab) waitLive() {
	b.t.Helper()
	b.until(`document.body.dataset.connection === "open"`)
}

// until waits for an expression to be true. A page that is being replaced makes it throw, which is only "not yet".
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	look := time.NewTicker(30 * time.Millisecond)
	defer look.Stop()
	for ; ctx.Err() == nil; <-look.C {
		if holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	b.t.Fatalf("gave up waiting for %s; the page says:\n%s", expression, b.text("body"))
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(%q).innerText`, selector)
}

// sees waits until something that matches the selector shows the text.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))`, selector, text)
}

// click activates the visible control within scope that has this label.
func (b *tab) click(scope, label string) {
	b.t.Helper()
	find := fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && e.innerText.trim().startsWith(%q))`,
		scope+" :is(a, button, summary, label)", label)
	b.until("%s", find)
	// Focus and Enter reach a control even if a live page moves it, and prove that the keyboard does.
	if evaluate[bool](b, `((e) => e.tagName === "LABEL" ? (e.click(), false) : (e.focus(), true))(%s)`, find) {
		b.pressEnter()
	}
}

// follow is click for a control that leads to another page.
func (b *tab) follow(scope, label string) {
	b.t.Helper()
	evaluate[bool](b, `window.left = true`)
	b.click(scope, label)
	b.until(`!window.left`)
	b.waitLive()
}

// write types over what a field holds.
func (b *tab) write(selector, text string) {
	b.t.Helper()
	b.until(`document.querySelector(%q)?.checkVisibility()`, selector)
	evaluate[bool](b, `((e) => (e.focus(), e.select(), document.execCommand("insertText", false, %q)))(document.querySelector(%q))`, text, selector)
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	evaluate[bool](b, `((e) => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%q))`, value, selector)
}

// enter writes in a field and presses Enter.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.write(selector, text)
	b.pressEnter()
}

// pressEnter sends the key with its character, as a keyboard does. chromedp sends the character later, and it is typed even if the page took the key.
func (b *tab) pressEnter() {
	b.t.Helper()
	run(b, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 13, Text: "\r"})
		return err
	}))
}

func (b *tab) confirmDialogs() {
	dialogs := chromedp.Events(b.ctx, page.JavascriptDialogOpening)
	go func() {
		for range dialogs {
			// A dialog that stays open fails the test at its next step.
			_, _ = chromedp.Call(b.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	}()
}
