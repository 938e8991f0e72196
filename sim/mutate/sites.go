package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// site is a guard or a write that can be removed.
type site struct {
	file string
	line int
	// from and to are the offsets of a guard's condition, or of a write's whole statement.
	from, to int
	guard    bool
	text     string
	// repeat counts the sites of the file with the same text that were found before it.
	repeat int
}

func (s site) place() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// findSites reads the production code under the folders.
func findSites(folders ...string) ([]site, error) {
	var sites []site
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			found, err := sitesIn(path, source)
			sites = append(sites, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return sites, nil
}

func sitesIn(path string, source []byte) ([]site, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var sites []site
	repeats := map[string]int{}
	add := func(node ast.Node, guard bool) {
		from, to := files.Position(node.Pos()), files.Position(node.End())
		text, _, _ := strings.Cut(string(source[from.Offset:to.Offset]), "\n")
		// Logs and metrics decide nothing.
		if guard || !strings.Contains(text, ".Log.") && !strings.Contains(text, ".Metrics.") {
			sites = append(sites, site{path, from.Line, from.Offset, to.Offset, guard, text, repeats[text]})
			repeats[text]++
		}
	}
	for node := range ast.Preorder(file) {
		for _, statement := range statementsOf(node) {
			if condition, ok := statement.(*ast.IfStmt); ok && isGuard(condition) {
				add(condition.Cond, true)
			} else if isWrite(statement) {
				add(statement, false)
			}
		}
	}
	slices.SortFunc(sites, func(a, b site) int { return a.from - b.from })
	return sites, nil
}

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	}
	return nil
}

// isGuard reports whether the statement only leaves early.
func isGuard(statement *ast.IfStmt) bool {
	if statement.Else != nil || len(statement.Body.List) == 0 {
		return false
	}
	switch statement.Body.List[len(statement.Body.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// isWrite reports whether the statement is a call made for its effect, or sets a field or an element.
func isWrite(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		call, ok := statement.X.(*ast.CallExpr)
		if !ok {
			return false
		}
		name, plain := call.Fun.(*ast.Ident)
		return !plain || name.Name != "panic"
	case *ast.AssignStmt:
		return slices.ContainsFunc(statement.Lhs, isPart)
	case *ast.IncDecStmt:
		return isPart(statement.X)
	}
	return false
}

func isPart(target ast.Expr) bool {
	_, variable := target.(*ast.Ident)
	return !variable
}

// removals makes each site a mistake with its number. A guard asks only once
// its condition holds, so a site that is reached is one that mattered.
func removals(sites []site) map[string][]overlay.Insert {
	inserts := map[string][]overlay.Insert{}
	for number, s := range sites {
		before, after := "if !"+overlay.Made(number)+" { ", " }"
		if s.guard {
			before, after = "(", ") && !"+overlay.Made(number)
		}
		inserts[s.file] = append(inserts[s.file], overlay.Insert{At: s.from, Text: before}, overlay.Insert{At: s.to, Text: after})
	}
	return inserts
}
