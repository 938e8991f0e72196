package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestVariablesAreReadAsSystemdReadsThem(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"A=two  words ":           "two  words",
		"  A = $HOME `id` # x":    "$HOME `id` # x",
		"A=it's \"so\"":           `it's "so"`,
		`A=back\\slash\ `:         `back\slash `,
		"A=one\\\ntwo":            "onetwo",
		"A='one\n#two \\n '":      "one\n#two \\n ",
		`A="\"\$\\ \n" 'b'c`:      `"$\ \nbc`,
		"# A=no\n; A=no\n\nA=a=b": "a=b",
		"export A=shell":          "shell",
		"A=":                      "",
	} {
		for _, text := range []string{line, line + "\n"} {
			if got, warnings := parseVariables("f", text); !slices.Equal(got, []variable{{"A", want}}) || warnings != nil {
				t.Errorf("%q: got %q and %q, want %q", text, got, warnings, want)
			}
		}
	}
}

func TestABadLineIsNamedAndNotQuoted(t *testing.T) {
	t.Parallel()
	got, warnings := parseVariables("f", "A='1\n2'\nhunter2\nB=\"hunter2\nC=3")
	said := strings.Join(warnings, "\n")
	if !slices.Equal(got, []variable{{"A", "1\n2"}, {"C", "3"}}) ||
		!strings.Contains(said, "f line 3:") || !strings.Contains(said, "f line 4:") || strings.Contains(said, "hunter2") {
		t.Errorf("got %q and %q", got, warnings)
	}
}

func TestTheFileSetsTheEnvironmentBeforeTheConfigIsRead(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "PIN", "LANG"} {
		t.Setenv(name, "from the shell")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, SecretsFile), []byte("\ufeffOPENAI_API_KEY=sk-123456\r\nPIN=1234\r\nLANG=C\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, warnings, err := File{Path: filepath.Join(dir, "pippa.yaml")}.Settings(Options{DataDir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv("OPENAI_API_KEY") != "sk-123456" || !slices.Equal(settings.FileSecrets, []string{"OPENAI_API_KEY", "PIN"}) ||
		len(warnings) != 1 || !strings.Contains(warnings[0], "PIN") {
		t.Errorf("got %q and %q", settings.FileSecrets, warnings)
	}
}
