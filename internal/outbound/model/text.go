package model

import (
	"strings"
	"unicode"
)

// thinkTags are the pairs that models put around reasoning in their text.
var thinkTags = []struct{ open, close string }{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"},
	{"<seed:think>", "</seed:think>"}, {"[THINK]", "[/THINK]"}, {"◁think▷", "◁/think▷"},
	{"<|channel>thought", "<channel|>"}, {"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
}

const longestClosingTag = len("<|channel|>final<|message|>")

type textStage int

const (
	// atStart: the text so far may be the start of an opening tag.
	atStart textStage = iota
	// inReasoning: a leading tag is open.
	inReasoning
	// undecided: the text is the answer, unless a closing tag shows that the chat template had opened one.
	undecided
	inAnswer
)

// answerText collects a reply's text without its leading reasoning, however the stream is split.
type answerText struct {
	onText func(string)
	// holding keeps undecided text from onText, for a model whose replies start inside their reasoning.
	holding bool
	// closedUnopened means that this reply was of that kind.
	closedUnopened bool

	stage   textStage
	closing string
	text    strings.Builder
	// shown is how much of the text onText has had.
	shown int
}

func (a *answerText) add(piece string) {
	if a.text.Len() == 0 {
		piece = strings.TrimLeftFunc(piece, unicode.IsSpace)
	}
	searched := max(0, a.text.Len()-longestClosingTag)
	a.text.WriteString(piece)
	switch a.stage {
	case atStart:
		a.findOpening()
	case inReasoning:
		_, after, closed := strings.Cut(a.text.String()[searched:], a.closing)
		if closed {
			a.restart(inAnswer, after)
		}
	case undecided:
		a.findClosing(searched)
	case inAnswer:
	}
	if a.stage == inAnswer || a.stage == undecided && !a.holding {
		a.show()
	}
}

func (a *answerText) findOpening() {
	text := a.text.String()
	for _, tag := range thinkTags {
		inside, opened := strings.CutPrefix(text, tag.open)
		if opened {
			a.closing = tag.close
			a.restart(inReasoning, inside)
		}
		if opened || strings.HasPrefix(tag.open, text) {
			return
		}
	}
	a.restart(undecided, text)
}

// findClosing acts on the first closing tag. One that was opened in mid-text, or is quoted as code, belongs to the answer.
func (a *answerText) findClosing(from int) {
	text := a.text.String()
	at, first := len(text), thinkTags[0]
	for _, tag := range thinkTags {
		if i := strings.Index(text[from:], tag.close); i >= 0 && from+i < at {
			at, first = from+i, tag
		}
	}
	switch {
	case at == len(text):
	case strings.Contains(text[:at], first.open), strings.Count(text[:at], "`")%2 == 1:
		a.stage = inAnswer
	default:
		a.closedUnopened = true
		a.restart(inAnswer, text[at+len(first.close):])
	}
}

func (a *answerText) restart(stage textStage, text string) {
	a.text.Reset()
	a.stage, a.shown = stage, 0
	a.add(text)
}

func (a *answerText) show() {
	if a.onText != nil && a.shown < a.text.Len() {
		a.onText(a.text.String()[a.shown:])
	}
	a.shown = a.text.Len()
}

// finish releases what was held back, once the reply has ended well.
func (a *answerText) finish() {
	if a.stage != inReasoning {
		a.stage = inAnswer
		a.show()
	}
}

// String is the text that is known to be answer.
func (a *answerText) String() string { return a.text.String()[:a.shown] }
