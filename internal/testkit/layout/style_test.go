package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestCodeHidesNothing(t *testing.T) {
	t.Parallel()
	for _, name := range sourceFiles(t) {
		for _, finding := range hiddenIn(t, path.Join(root, name)) {
			t.Error(finding)
		}
	}
}

func TestWhatIsHiddenIsCaught(t *testing.T) {
	t.Parallel()
	if findings := hiddenIn(t, "testdata/hidden.go"); len(findings) != 3 {
		t.Errorf("want 3 findings, got:\n%s", strings.Join(findings, "\n"))
	}
}

var tableLookup = regexp.MustCompile(`^persistence\.\w+\.Get$`)

func hiddenIn(t *testing.T, name string) (findings []string) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		problem := ""
		switch node := node.(type) {
		case *ast.IfStmt:
			if init, assigns := node.Init.(*ast.AssignStmt); node.Init != nil && (!assigns || init.Tok != token.DEFINE) {
				problem = "give this side effect a line of its own"
			}
		case *ast.AssignStmt:
			call, calls := node.Rhs[0].(*ast.CallExpr)
			if calls && tableLookup.MatchString(types.ExprString(call.Fun)) && types.ExprString(node.Lhs[1]) == "_" {
				problem = "say whether this lookup can miss, with MustGet or GetOrZero"
			}
		}
		if problem != "" {
			findings = append(findings, positions.Position(node.Pos()).String()+": "+problem)
		}
	}
	return findings
}
