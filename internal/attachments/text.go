package attachments

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pippa-runtime/pippa/messages"
)

// PDFProgram reads PDF files, where it is installed.
const PDFProgram = "pdftotext"

// PDFRemedy says how to get [PDFProgram].
const PDFRemedy = "install poppler-utils (poppler on macOS)"

const pdfTimeout = 20 * time.Second

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\f", "\n")

// TextCopy ends the name of the file that has a PDF's text.
const TextCopy = ".txt"

// IsPDF goes by the content.
func IsPDF(data []byte) bool { return http.DetectContentType(data) == "application/pdf" }

// Decode reads a text file: UTF-8, UTF-16 with its mark, and else Windows-1252, in which spreadsheets are often saved.
func Decode(data []byte) (text string, isText bool) {
	unmarked := charmap.Windows1252.NewDecoder()
	if utf8.Valid(data) {
		unmarked = unicode.UTF8.NewDecoder()
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return string(decoded), err == nil && bytes.IndexByte(decoded, 0) < 0 && !IsPDF(data)
}

func plainText(data []byte) (string, error) {
	switch text, isText := Decode(data); {
	case !isText:
		return "", unreadable("it is not text, a PDF, or a JPEG, PNG, GIF or WebP picture")
	case strings.TrimSpace(text) == "":
		return "", unreadable("it is blank")
	default:
		return lineEnds.Replace(text), nil
	}
}

func pdfText(ctx context.Context, data []byte) (string, error) {
	limited, stop := context.WithTimeout(ctx, pdfTimeout)
	defer stop()
	program := exec.CommandContext(limited, PDFProgram, "-layout", "-enc", "UTF-8", "-", "-")
	// It parses a stranger's file, so it gets none of the node's secrets.
	program.Env, program.Stdin = []string{}, bytes.NewReader(data)
	output, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", unreadable("the node has no " + PDFProgram + "; " + PDFRemedy)
	}
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(output, messages.MaxAttachmentBytes))
	// Closing the pipe ends a program that has more to write than the limit.
	err = errors.Join(err, output.Close(), program.Wait())
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", unreadable("reading it took over " + pdfTimeout.String())
	case err != nil && len(text) < messages.MaxAttachmentBytes:
		return "", unreadable("the PDF is damaged, or needs a password")
	case len(bytes.TrimSpace(text)) == 0:
		return "", unreadable("the PDF has no text, as with a scan; send its pages as pictures")
	default:
		return lineEnds.Replace(strings.ToValidUTF8(string(text), "")), nil
	}
}
