package yamlfile

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// Parse reads a file that holds one document. Its errors name the file and the line.
func Parse(name string, saved []byte) (Node, error) {
	text, err := textfile.Decode(name, saved)
	if err != nil {
		return Node{}, err
	}
	b := &builder{Decoder: Decoder{File: name}, anchors: map[string]Node{}}
	tokens := b.tokenize(text)
	if b.Err != nil {
		return Node{}, b.Err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		b.failSyntax(text, err)
		return Node{}, b.Err
	}
	var root Node
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		if root.Shape != Null {
			b.Fail(document.Body.GetToken().Position.Line, "a second document starts here; remove the --- line above")
		}
		root = b.build(document.Body)
	}
	return root, b.Err
}

var (
	tabIndent   = lazy.Regexp(`^ *\t`)
	oddSpace    = lazy.Regexp(`^[ -]*(\w+:)?[\x{A0}\x{2000}-\x{200B}\x{3000}]`)
	needsQuotes = lazy.Regexp("^[ -]*\\w+:\\s+([*@`%!&[]|[^\"'{].*:(\\s|$))")
)

// failSyntax leaves out the parser's excerpt of the file, which could hold a secret.
func (b *builder) failSyntax(text string, err error) {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok || syntax.GetToken() == nil {
		b.Fail(1, "this is not valid YAML")
		return
	}
	lines := strings.Split(text, "\n")
	number := min(max(syntax.GetToken().Position.Line, 1), len(lines))
	switch line := lines[number-1]; {
	case tabIndent().MatchString(line):
		b.Fail(number, "this line is indented with a tab; YAML takes only spaces")
	case oddSpace().MatchString(line):
		b.Fail(number, "this line has a non-breaking or wide space; type plain spaces")
	case strings.HasPrefix(line, "```"):
		b.Fail(number, "this line is a Markdown fence; remove it and the one that closes it")
	case needsQuotes().MatchString(line):
		b.Fail(number, "%s; put the value in quotes, as in schedule: \"*/5 * * * *\"", syntax.GetMessage())
	default:
		b.Fail(number, "%s; check the indentation, quotes and brackets here and on the line above", syntax.GetMessage())
	}
}
