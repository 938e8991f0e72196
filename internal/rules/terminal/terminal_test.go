package terminal

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/testkit/property"
)

func TestShow(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		"\x1b[1;31mRenewal failed\x1b[0m\n":                    "Renewal failed\n",
		"\x1b(B\x1b[m__pycache__\tok\a":                        "__pycache__\tok",
		"\x1b]8;;http://x.example\x1b\\link\x1b]8;;\x1b\\ end": "link end",
		"\x1b]0;a title that never ends\nnext":                 "\nnext",
		"one\r\ntwo\r\n":                                       "one\ntwo\n",
		"10%\r55%\r100%\ndone":                                 "100%\ndone",
		"loading é\rdone":                                      "doneing é",
		"loading\r\x1b[Kdone":                                  "done",
		"loading\x1b[2K\x1b[1Gdone":                            "done",
		"spin |\b/\b-\bok":                                     "spin ok",
		"\b\bN\bNA\bA":                                         "NA",
		"cut \x1b[3":                                           "cut ",
	} {
		if got := Show(written); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}

func TestNoControlSurvives(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"\x1b", "[", "]", "2", "K", "m", "\r", "\b", "\n", "\a", "\xff", "\u009b", "é"})
	property.Check(t, func(t *rapid.T) {
		written := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		got := Show(written)
		if strings.ContainsFunc(got, isControl) || strings.Count(got, "\n") != strings.Count(written, "\n") || strings.Contains(Strip(written), "\x1b") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestACallIsShownAsItsToolGetsIt(t *testing.T) {
	const call = `{"command":"echo \"a\" \u003e b\nrm\u001b[2K c\r"}`
	for got, want := range map[string]string{
		Call("shell", call):          "echo \"a\" > b\nrm⟨U+001B⟩[2K c⟨U+000D⟩",
		CallOnOneLine("shell", call): `echo "a" > b⟨U+000A⟩rm⟨U+001B⟩[2K c⟨U+000D⟩`,
		Call("schedule", call):       call,
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
