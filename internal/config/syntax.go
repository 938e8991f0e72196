package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
)

// The parser's cost is quadratic in depth, in the keys of one mapping and in
// their length, so these are bounded before it runs.
const (
	maxDepth    = 32
	maxKeys     = 1000
	maxKeyBytes = 200
)

func readDocument(name string, saved []byte) (value, error) {
	text, err := textfile.Decode(name, saved)
	if err != nil {
		return value{}, err
	}
	r := &reader{file: name, anchors: map[string]value{}}
	root := r.document(text)
	return root, r.err
}

func (r *reader) document(text string) value {
	tokens := lexer.Tokenize(text)
	r.bound(tokens)
	if r.err != nil {
		return value{}
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		r.failSyntax(text, err)
		return value{}
	}
	var root value
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		if root.shape != null {
			r.fail(r.build(document.Body), "a second document starts here; remove the --- line above")
		}
		root = r.build(document.Body)
	}
	return root
}

func (r *reader) bound(tokens token.Tokens) {
	type level struct{ column, keys int }
	var blocks []level
	flows := 0
	for _, current := range tokens {
		opener := current
		switch current.Type {
		case token.SequenceStartType, token.MappingStartType:
			flows++
		case token.SequenceEndType, token.MappingEndType:
			flows = max(flows-1, 0)
			continue
		case token.MappingValueType:
			opener = current.Prev
			if opener == nil {
				continue
			}
		case token.SequenceEntryType, token.MappingKeyType:
		default:
			continue
		}
		if column := opener.Position.Column; flows == 0 {
			for len(blocks) > 0 && blocks[len(blocks)-1].column > column {
				blocks = blocks[:len(blocks)-1]
			}
			if len(blocks) == 0 || blocks[len(blocks)-1].column < column {
				blocks = append(blocks, level{column: column})
			}
			if current.Type != token.SequenceEntryType {
				blocks[len(blocks)-1].keys++
			}
		}
		switch here := (value{line: opener.Position.Line}); {
		case len(blocks)+flows > maxDepth:
			r.fail(here, "values are nested deeper than the limit of %d", maxDepth)
		case len(blocks) > 0 && blocks[len(blocks)-1].keys > maxKeys:
			r.fail(here, "a mapping has more keys than the limit of %d", maxKeys)
		case len(opener.Value) > maxKeyBytes:
			r.fail(here, "a key is longer than the limit of %d bytes; put a value that holds \": \" in quotes", maxKeyBytes)
		}
		if r.err != nil {
			return
		}
	}
}

var (
	tabIndent   = regexp.MustCompile(`^ *\t`)
	oddSpace    = regexp.MustCompile(`^[ -]*(\w+:)?[\x{A0}\x{2000}-\x{200B}\x{3000}]`)
	needsQuotes = regexp.MustCompile("^[ -]*\\w+:\\s+([*@`%!&[]|[^\"'{].*:(\\s|$))")
)

// failSyntax leaves out the parser's excerpt of the file, which could hold a secret.
func (r *reader) failSyntax(text string, err error) {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok || syntax.GetToken() == nil {
		r.fail(value{line: 1}, "this is not valid YAML")
		return
	}
	lines := strings.Split(text, "\n")
	here := value{line: min(max(syntax.GetToken().Position.Line, 1), len(lines))}
	switch line := lines[here.line-1]; {
	case tabIndent.MatchString(line):
		r.fail(here, "this line is indented with a tab; YAML takes only spaces")
	case oddSpace.MatchString(line):
		r.fail(here, "this line has a non-breaking or wide space; type plain spaces")
	case strings.HasPrefix(line, "```"):
		r.fail(here, "this line is a Markdown fence; remove it and the one that closes it")
	case needsQuotes.MatchString(line):
		r.fail(here, "%s; put the value in quotes, as in schedule: \"*/5 * * * *\"", syntax.GetMessage())
	default:
		r.fail(here, "%s; check the indentation, quotes and brackets here and on the line above", syntax.GetMessage())
	}
}
