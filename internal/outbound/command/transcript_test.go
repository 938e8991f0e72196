package command

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/internal/testkit/property"
	"github.com/pippa-runtime/pippa/messages"
)

func TestBothStreamsKeepTheirOrder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the order of writes to two pipes")
	}
	var want strings.Builder
	// A pipe holds all of these, however late its reader is.
	for i := range 100 {
		fmt.Fprintf(&want, "out %d\nerr %[1]d\nmore\n", i)
	}
	got := run(t, `for i in $(seq 0 99); do echo out $i; echo err $i >&2; echo more; done`)
	if got.Output != want.String() || strings.Contains(got.Stdout, "err") || strings.Count(got.Stderr, "\n") != 100 {
		t.Errorf("got %q", got.Output)
	}
	if got := run(t, `for i in $(seq 2000); do echo out; echo err >&2; done`); got.Stdout != strings.Repeat("out\n", 2000) || len(got.Output) != 2*len(got.Stdout) {
		t.Errorf("of a burst, %d bytes came, and %d of them on standard output", len(got.Output), len(got.Stdout))
	}
	if got := run(t, `printf 'a '; printf 'b ' >&2; echo c; echo d >/dev/stderr`); got.Output != "a b c\nd\n" {
		t.Errorf("got %+v", got)
	}
}

func TestNoPieceOfASecretIsShownHoweverItArrives(t *testing.T) {
	t.Parallel()
	const secret = "ZZé-QQ-ZZ"
	secrets := mask.Of(&messages.Settings{FileSecrets: []string{"TOKEN"}}, func(string) string { return secret })
	pieces := rapid.SampledFrom([]string{secret, "ZZé\x1b[31m\x1b[K-QQ-ZZ", "\n", "\r", "ab", "\x1b[0m", "é"})
	property.Check(t, func(t *rapid.T) {
		written := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
		printed, followed, position := newTranscript(secrets), "", 0
		follow := func() {
			var piece messages.Printed
			piece, position = printed.since(position)
			followed += piece.Text
			if strings.ContainsAny(followed+piece.Unfinished, "ZQ\x1b\r") {
				t.Fatalf("shown: %q, then %q", followed, piece.Unfinished)
			}
		}
		for rest := written; rest != ""; follow() {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			_, _ = printed.stdout.Write([]byte(rest[:size]))
			rest = rest[size:]
			if rapid.Bool().Draw(t, "interrupted") {
				_, _ = printed.stderr.Write([]byte("warning\n"))
			}
		}
		result := printed.end()
		follow()
		if followed != result.Output || strings.ContainsAny(result.Stdout, "ZQ\uFFFD") {
			t.Fatalf("followed %q, and got %+v", followed, result)
		}
	})
}

func TestVeryLongLines(t *testing.T) {
	t.Parallel()
	secrets := mask.Of(&messages.Settings{FileSecrets: []string{"T"}}, func(string) string { return "hunter2" })
	for piece, want := range map[string]string{"é\x1b[1mhunter2": strings.Repeat("é[T]", 20_000), "\rhunter2 é": "[T] é"} {
		printed := newTranscript(secrets)
		for rest := strings.Repeat(piece, 20_000); rest != ""; rest = rest[min(len(rest), 4099):] {
			_, _ = printed.stdout.Write([]byte(rest[:min(len(rest), 4099)]))
		}
		if got := printed.end().Output; got != want {
			t.Errorf("%q: got %d bytes, want %d", piece, len(got), len(want))
		}
	}
}
