package main

import (
	"fmt"
	"io"
	"os"
	"unicode"

	"golang.org/x/sys/unix"
	"golang.org/x/text/width"
)

// terminalWidth is the number of columns, or zero for what is not a terminal.
func terminalWidth(output io.Writer) int {
	file, isFile := output.(*os.File)
	if !isFile {
		return 0
	}
	size, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return 0
	}
	return int(size.Col)
}

// erasing is the code that clears text which was just printed from the start of a line.
func erasing(text string, columns int) string {
	const tabStop = 8
	rowsUp, column := 0, 0
	for _, r := range text {
		switch cells := cellsOf(r); {
		case r == '\n':
			rowsUp, column = rowsUp+1, 0
		case r == '\t':
			column = min(column+tabStop-column%tabStop, columns-1)
		case column+cells > columns:
			rowsUp, column = rowsUp+1, cells
		default:
			column += cells
		}
	}
	if rowsUp == 0 {
		return "\r\x1b[J"
	}
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", rowsUp)
}

func cellsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	default:
		return 1
	}
}
