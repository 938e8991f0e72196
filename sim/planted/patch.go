package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// bug is one small, plausible mistake in production code.
type bug struct {
	name string
	// file is relative to the module's root. In one of its functions, wrong takes the place of right.
	file, right, wrong string
}

// insert has that function begin with its wrong body, which runs in place of the right one if the bug is chosen.
func (b bug) insert(number int) (overlay.Insert, error) {
	saved, err := os.ReadFile(b.file)
	if err != nil {
		return overlay.Insert{}, err
	}
	source := string(saved)
	if found := strings.Count(source, b.right); found != 1 {
		return overlay.Insert{}, fmt.Errorf("%s has %q %d times, and must have it once; bring sim/planted/bugs.go up to date", b.file, b.right, found)
	}
	patched := strings.Replace(source, b.right, b.wrong, 1)
	file, err := parser.ParseFile(token.NewFileSet(), b.file, patched, parser.SkipObjectResolution)
	if err != nil {
		return overlay.Insert{}, err
	}
	offset := func(at token.Pos) int { return int(at - file.FileStart) }
	for _, declared := range file.Decls {
		function, ok := declared.(*ast.FuncDecl)
		if !ok || offset(function.End()) <= strings.Index(source, b.right) {
			continue
		}
		body := patched[offset(function.Body.Pos()):offset(function.End())]
		call := "func() " + body + "(); return"
		if results := function.Type.Results; results != nil {
			call = "return func() " + patched[offset(results.Pos()):offset(results.End())] + body + "()"
		}
		return overlay.Insert{At: offset(function.Body.Lbrace) + 1, Text: "if " + overlay.Made(number) + " { " + call + " };"}, nil
	}
	return overlay.Insert{}, fmt.Errorf("in %s, %q is in no function", b.file, b.right)
}
