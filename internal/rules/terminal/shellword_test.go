package terminal

import "testing"

func TestOnlyAWordThatNeedsItIsQuoted(t *testing.T) {
	for text, want := range map[string]string{"/var/pippa-1.db": "/var/pippa-1.db", "": "''", "my files": "'my files'", "it's": `'it'\''s'`} {
		if got := ShellWord(text); got != want {
			t.Errorf("%q became %s, want %s", text, got, want)
		}
	}
}
