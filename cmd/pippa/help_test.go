package main

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestHelpIsAVerbAndCheckTakesAFile(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "")
	for _, verb := range [][]string{{}, {"job", "add"}, {"coop", "work"}, {"serve"}} {
		if got, want := in.run(append([]string{"help"}, verb...)...), in.run(append(verb, "--help")...); got != want {
			t.Errorf("help %v printed\n%s\nand --help\n%s", verb, got, want)
		}
	}
	wantContains(t, in.fail("help", "jbo"), "jbo", "`pippa --help`")
	wantContains(t, in.fail("jobs", "pause"), "`pippa job pause --help`")

	file := filepath.Join(t.TempDir(), "other.yaml")
	if err := os.WriteFile(file, []byte("jobs: [{id: tea, schedule: '@daily', remind: Tea., notify: chief}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, in.run("check", file), "other.yaml is valid, with 1 job")
	wantContains(t, in.fail("check", file, "--config", "third.yaml"), "give the file once")
}

func TestTheHintAfterAMistakeParsesForEveryVerb(t *testing.T) {
	t.Parallel()
	parser := kong.Must(newCommandLine())
	var visit func(verb *kong.Node, typed []string)
	visit = func(verb *kong.Node, typed []string) {
		if _, err := parser.Parse(append(slices.Clone(typed), "--no-such-flag")); err != nil {
			if hint := reachedCommand(err); flawOf(parser, strings.Fields(hint)[1:], false) != "" || strings.ContainsAny(hint, "(<") {
				t.Errorf("a mistake in %v leads to %q", typed, hint)
			}
		}
		for _, child := range verb.Children {
			visit(child, append(slices.Clone(typed), child.Name))
		}
	}
	visit(parser.Model.Node, nil)
}

var (
	// hintPattern finds a command with the marks around it, if it has any. One with none runs on into its sentence.
	hintPattern = regexp.MustCompile("(`|<code>|<pre>|“|^|[ (])pippa ((?:--)?[a-z][^`<>”|;\n]*)(`|</|”)?")
	// blankPattern is what a hint is filled in with.
	blankPattern = regexp.MustCompile(`%(\[\d\])?[\d.]*[a-z]|\{\{.*?\}\}`)
	wordPattern  = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// A hint between marks must parse whole. Any other must name verbs and flags that exist.
func TestEveryHintCanBePasted(t *testing.T) {
	t.Parallel()
	parser, hints := kong.Must(newCommandLine()), 0
	for file, texts := range ownersTexts(t) {
		for _, found := range hintPattern.FindAllStringSubmatch(strings.Join(texts, "\n "), -1) {
			hints++
			words := wordPattern.FindAllString(blankPattern.ReplaceAllString(found[2], "1"), -1)
			if flaw := flawOf(parser, words, strings.Trim(found[1], " (") != "" && found[3] != ""); flaw != "" {
				t.Errorf("%s: pippa %s: %s", file, found[2], flaw)
			}
		}
	}
	if hints < 100 {
		t.Errorf("only %d hints were found", hints)
	}
}

func flawOf(parser *kong.Kong, words []string, whole bool) string {
	if whole && !slices.Contains(words, "--help") {
		if _, err := parser.Parse(words); err != nil {
			return err.Error()
		}
		return ""
	}
	verb := parser.Model.Node
	for i, word := range words {
		word = strings.Trim(word, ".,:()[]\"")
		child := slices.IndexFunc(verb.Children, func(child *kong.Node) bool { return child.Name == word })
		name, isFlag := strings.CutPrefix(word, "--")
		switch {
		case word == "--" || word == "pippa":
			return ""
		case child >= 0:
			verb = verb.Children[child]
		case isFlag && !slices.ContainsFunc(slices.Concat(verb.AllFlags(false)...), func(flag *kong.Flag) bool { return flag.Name == name }):
			return "there is no flag " + word
		case i == 0 && !isFlag:
			return "there is no verb " + word
		}
	}
	return ""
}

// ownersTexts has, by file, the product's string literals, pages and sample files.
func ownersTexts(t *testing.T) map[string][]string {
	t.Helper()
	texts := map[string][]string{}
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "testdata", "testkit", "bench"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case strings.HasSuffix(path, "_test.go") || !slices.Contains([]string{".go", ".html", ".js", ".yaml", ".yml"}, filepath.Ext(path)):
			return nil
		}
		source, err := os.ReadFile(path)
		texts[path] = strings.Split(string(source), "\n")
		if filepath.Ext(path) == ".go" {
			texts[path] = literalsOf(source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func literalsOf(source []byte) (literals []string) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		_, kind, written := tokens.Scan()
		if kind == token.EOF {
			return literals
		}
		if text, err := strconv.Unquote(written); kind == token.STRING && err == nil {
			literals = append(literals, text)
		}
	}
}
