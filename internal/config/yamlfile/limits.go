package yamlfile

import (
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// The parser's cost is quadratic in depth, in the keys of one mapping, in their
// length and in empty values, and a token takes 500 bytes. So these are bounded before it runs.
const (
	maxDepth    = 32
	maxKeys     = 1000
	maxKeyBytes = 200
	maxEmpty    = 20_000
	maxTokens   = 1_000_000
)

// tokenize looks at ever longer beginnings of a large text, so that one past a limit is refused before all of it is read.
func (b *builder) tokenize(text string) token.Tokens {
	for length := 256 << 10; ; length *= 2 {
		tokens := lexer.Tokenize(text[:min(length, len(text))])
		b.checkCounts(tokens)
		b.checkNesting(tokens)
		if b.Err != nil || length >= len(text) {
			return tokens
		}
	}
}

func (b *builder) checkCounts(tokens token.Tokens) {
	if len(tokens) > maxTokens {
		b.Fail(tokens[maxTokens].Position.Line, "the file has more keys, values and marks than the limit of %d", maxTokens)
	}
	empty := 0
	for _, current := range tokens {
		if lacksValue(current) {
			empty++
		}
		if empty > maxEmpty {
			b.Fail(current.Position.Line, "the file has more empty entries than the limit of %d; remove them", maxEmpty)
			return
		}
	}
}

// lacksValue reports whether the token is a dash or a colon with nothing of its own after it.
func lacksValue(mark *token.Token) bool {
	next, owner := mark.Next, mark
	for next != nil && next.Type == token.CommentType && mark.Type != token.CommentType {
		next = next.Next
	}
	switch {
	case next == nil:
		return false
	case mark.Type == token.MappingValueType && mark.Prev != nil:
		if next.Type == token.SequenceEntryType && next.Position.Column >= mark.Prev.Position.Column {
			return false
		}
		owner = mark.Prev
	case mark.Type != token.SequenceEntryType && mark.Type != token.MappingKeyType:
		return false
	}
	return next.Type == token.CollectEntryType || next.Type == token.MappingEndType ||
		next.Position.Line > mark.Position.Line && next.Position.Column <= owner.Position.Column
}

func (b *builder) checkNesting(tokens token.Tokens) {
	type block struct{ column, keys int }
	var blocks []block
	// flows holds the open brackets and braces, with the commas in each of the braces.
	var flows []int
	const bracket = -1
	for _, current := range tokens {
		opener := current
		switch kind := current.Type; {
		case kind == token.SequenceStartType:
			flows = append(flows, bracket)
		case kind == token.MappingStartType:
			flows = append(flows, 0)
		case kind == token.SequenceEndType, kind == token.MappingEndType:
			flows = flows[:max(len(flows)-1, 0)]
			continue
		case kind == token.CollectEntryType && len(flows) > 0 && flows[len(flows)-1] != bracket:
			flows[len(flows)-1]++
		case kind == token.MappingValueType && current.Prev != nil:
			opener = current.Prev
		case kind != token.SequenceEntryType && kind != token.MappingKeyType:
			continue
		}
		if column := opener.Position.Column; len(flows) == 0 {
			for len(blocks) > 0 && blocks[len(blocks)-1].column > column {
				blocks = blocks[:len(blocks)-1]
			}
			if len(blocks) == 0 || blocks[len(blocks)-1].column < column {
				blocks = append(blocks, block{column: column})
			}
			if current.Type != token.SequenceEntryType {
				blocks[len(blocks)-1].keys++
			}
		}
		switch line := opener.Position.Line; {
		case b.Err != nil:
			return
		case len(blocks)+len(flows) > maxDepth:
			b.Fail(line, "values are nested deeper than the limit of %d", maxDepth)
		case len(flows) == 0 && blocks[len(blocks)-1].keys > maxKeys, len(flows) > 0 && flows[len(flows)-1] > maxKeys:
			b.Fail(line, "a mapping has more keys than the limit of %d", maxKeys)
		case len(opener.Value) > maxKeyBytes:
			b.Fail(line, "a key is longer than the limit of %d bytes; put a value that holds \": \" in quotes", maxKeyBytes)
		}
	}
}
