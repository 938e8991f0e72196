package command

import (
	"strings"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	keptPerEnd = messages.MaxOutputBytes / 2
	cutMark    = "\n[… the middle was cut …]\n"
)

// output keeps the head and the tail of a stream of any length.
type output struct {
	head, tail []byte
	written    int
	dropped    bool
}

func (o *output) add(p string) {
	o.written += len(p)
	forHead := min(len(p), keptPerEnd-len(o.head))
	o.head = append(o.head, p[:forHead]...)
	o.tail = append(o.tail, p[forHead:]...)
	// Sliding only when the tail has doubled keeps the copying linear.
	if len(o.tail) > 2*keptPerEnd {
		o.tail, o.dropped = append(o.tail[:0], o.tail[len(o.tail)-keptPerEnd:]...), true
	}
}

func (o *output) size() int { return len(o.valid()) }

func (o *output) text(room int) string { return Cut(o.valid(), room) }

func (o *output) valid() string { return o.since(0) }

// since returns what is kept of all that came after a position. A negative one counts from the end.
func (o *output) since(position int) string {
	if position < 0 {
		position = max(o.written+position, 0)
	}
	if inTail := position - (o.written - len(o.tail)); inTail >= 0 {
		return strings.ToValidUTF8(string(o.tail[inTail:]), "\uFFFD")
	}
	mark := ""
	if o.dropped {
		mark = cutMark
	}
	return strings.ToValidUTF8(string(o.head[min(position, len(o.head)):])+mark+string(o.tail), "\uFFFD")
}

// Cut fits text into room bytes by putting a mark in place of its middle. The
// end is kept because that is where a command's receipt or error is.
func Cut(text string, room int) string {
	if len(text) <= room {
		return text
	}
	each := max(0, room-len(cutMark)) / 2
	headEnd, tailStart := each, len(text)-each
	for headEnd > 0 && !utf8.RuneStart(text[headEnd]) {
		headEnd--
	}
	for tailStart < len(text) && !utf8.RuneStart(text[tailStart]) {
		tailStart++
	}
	return text[:headEnd] + cutMark + text[tailStart:]
}
