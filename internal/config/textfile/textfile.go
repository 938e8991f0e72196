// Package textfile reads the files that people edit by hand.
package textfile

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes bounds a file. Ten thousand jobs fit with room to spare.
const MaxBytes = 8 << 20

// Error is a fault at one line of a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s line %d: %s", e.File, e.Line, e.Message) }

// Read takes just enough for [Decode] to tell that a file is too large.
func Read(file io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(file, MaxBytes+1)) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns the file's text, with no byte-order mark and with LF line ends.
func Decode(name string, saved []byte) (string, error) {
	if len(saved) > MaxBytes {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxBytes>>20)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	text := lineEnds.Replace(string(decoded))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.ContainsFunc(line, isBinary) {
			return "", &Error{name, number, "this is not UTF-8 text; the file is damaged, or must be saved as UTF-8"}
		}
	}
	return text, nil
}

func isBinary(r rune) bool { return r < ' ' && r != '\t' && r != '\n' }
