package model

import (
	"strings"
	"unicode"
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

type thinkStage int

const (
	beforeThink thinkStage = iota
	insideThink
	afterThink
	answering
)

// thinkFilter drops a leading think block from a stream, however the stream is split.
type thinkFilter struct {
	stage thinkStage
	// held is the end of the stream so far, which may be the start of a tag.
	held string
}

// next takes a piece of the stream and returns what is now known to be answer.
func (f *thinkFilter) next(piece string) string {
	if f.stage == answering {
		return piece
	}
	text := f.held + piece
	f.held = ""
	if f.stage == insideThink {
		_, after, closed := strings.Cut(text, thinkClose)
		if !closed {
			f.held = text[max(0, len(text)-len(thinkClose)):]
			return ""
		}
		f.stage, text = afterThink, after
	}
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if f.stage == beforeThink {
		if inside, opened := strings.CutPrefix(text, thinkOpen); opened {
			f.stage = insideThink
			return f.next(inside)
		}
		if strings.HasPrefix(thinkOpen, text) {
			f.held = text
			return ""
		}
	}
	if text != "" {
		f.stage = answering
	}
	return text
}

// rest returns what was held back as a possible tag when the stream ended.
func (f *thinkFilter) rest() string {
	if f.stage == beforeThink {
		return f.held
	}
	return ""
}
