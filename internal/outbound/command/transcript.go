package command

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// longestLine is how much of a line is kept back until its end comes.
	longestLine   = 64 << 10
	longestEscape = 256
)

// transcript is what a command has printed, as text with no secrets. It may be read while the command runs.
type transcript struct {
	mask mask.Mask

	mu             sync.Mutex
	stdout, stderr stream
	// latest is the stream that was written last.
	latest *stream
	both   output
	ended  bool
}

// stream is one of the two. It works on whole lines, so that no secret, escape or character is seen in halves.
type stream struct {
	transcript *transcript
	alone      output
	unfinished []byte
	// overwritten is what the start of a very long line left on the screen. The rest begins with a carriage return.
	overwritten string
}

func newTranscript(secrets mask.Mask) *transcript {
	t := &transcript{mask: secrets}
	t.stdout.transcript, t.stderr.transcript, t.latest = t, t, &t.stdout
	return t
}

func (s *stream) Write(p []byte) (int, error) {
	t := s.transcript
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest != s {
		t.latest.giveWay()
		t.latest = s
	}
	whole := bytes.LastIndexByte(p, '\n') + 1
	if whole > 0 {
		s.unfinished = append(s.unfinished, p[:whole]...)
		s.finishLine()
	}
	s.unfinished = append(s.unfinished, p[whole:]...)
	if len(s.unfinished) > longestLine {
		s.shorten()
	}
	return len(p), nil
}

func (s *stream) finishLine() {
	s.keep(string(s.unfinished))
	s.unfinished = s.unfinished[:0]
}

func (s *stream) keep(text string) {
	s.keepAlone(text)
	s.transcript.both.add(s.show(text))
	s.overwritten = ""
}

func (s *stream) keepAlone(text string) { s.alone.add(s.transcript.mask.Text(terminal.Strip(text))) }

func (s *stream) show(text string) string {
	return terminal.ShowMasked(s.overwritten+text, s.transcript.mask.Text)
}

// giveWay puts the start of a line before what the other stream has written, unless its end could change it.
func (s *stream) giveWay() {
	text := string(s.unfinished)
	if _, held := s.transcript.mask.Split(text); held == "" && terminal.Show(text) == text {
		s.finishLine()
	}
}

func (s *stream) shorten() {
	text := string(s.unfinished)
	if at := strings.LastIndexByte(text, '\r'); at > 0 {
		s.keepAlone(text[:at])
		s.overwritten, s.unfinished = s.show(text[:at]), []byte(text[at:])
		return
	}
	safe, held := s.transcript.mask.Split(text)
	cut := max(len(safe)-1, 0)
	for cut > max(len(safe)-utf8.UTFMax, 0) && !utf8.RuneStart(safe[cut]) {
		cut--
	}
	if at := strings.LastIndexByte(safe, '\x1b'); at >= 0 && at > len(safe)-longestEscape {
		cut = at
	}
	s.keep(safe[:cut])
	s.unfinished = []byte(safe[cut:] + held)
}

// end takes in the last lines, which need no line break, and returns all that is kept.
func (t *transcript) end() messages.CommandResult {
	t.mu.Lock()
	defer t.mu.Unlock()
	order := []*stream{&t.stdout, &t.stderr}
	if t.latest == &t.stdout {
		slices.Reverse(order)
	}
	for _, s := range order {
		s.finishLine()
	}
	t.ended = true
	stdoutRoom, stderrRoom := share(messages.MaxOutputBytes, t.stdout.alone.size(), t.stderr.alone.size())
	return messages.CommandResult{
		Stdout: t.stdout.alone.text(stdoutRoom), Stderr: t.stderr.alone.text(stderrRoom), Output: t.both.text(messages.MaxOutputBytes),
		StdoutCut: t.stdout.alone.size() > stdoutRoom,
	}
}

// share splits room between two outputs. Each may have half, and what the other leaves.
func share(room, first, second int) (int, int) {
	forSecond := min(second, max(room/2, room-first))
	return room - forSecond, forSecond
}

func (t *transcript) since(position int) (printed messages.Printed, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	printed = messages.Printed{Text: t.both.since(position), Ended: t.ended}
	// The start of a secret may end either what was written or what it shows.
	unfinished, _ := t.mask.Split(string(t.latest.unfinished))
	printed.Unfinished, _ = t.mask.Split(t.latest.show(unfinished))
	return printed, t.both.written
}

// Live runs commands, and lets the output of each run's own command be read while it comes. The zero value is ready to use.
type Live struct{ byRun sync.Map }

// Output returns the output of the run's command, or nil if that is not running.
func (l *Live) Output(run messages.RunID) view.LiveOutput {
	if found, running := l.byRun.Load(run); running {
		return found.(*transcript).since
	}
	return nil
}
