package layout

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestActorsAndRulesLeaveNothingToChance(t *testing.T) {
	t.Parallel()
	for _, finding := range chanceIn(t, "./actors/...", "./internal/rules/...", "./internal/view/...") {
		// Only the edges call kit.Request, which waits.
		if !strings.Contains(finding, "actors/kit/request.go") {
			t.Error(finding)
		}
	}
}

func TestEachKindOfChanceIsCaught(t *testing.T) {
	t.Parallel()
	if findings := chanceIn(t, "./internal/testkit/layout/testdata/wayward"); len(findings) != 5 {
		t.Errorf("want 5 findings, got:\n%s", strings.Join(findings, "\n"))
	}
}

type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
	DepOnly                 bool
}

func list(t *testing.T, patterns []string) (matched []listedPackage, exports map[string]string) {
	t.Helper()
	command := exec.Command("go", append([]string{"list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles,DepOnly"}, patterns...)...)
	command.Dir, command.Stderr = root, t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports = map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		exports[listed.ImportPath] = listed.Export
		if !listed.DepOnly {
			matched = append(matched, listed)
		}
	}
	return matched, exports
}

// chanceIn lists the places where Go's scheduler or a map's order could decide what happens.
func chanceIn(t *testing.T, patterns ...string) (findings []string) {
	t.Helper()
	matched, exports := list(t, patterns)
	positions := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})}
	for _, listed := range matched {
		var files []*ast.File
		for _, name := range listed.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(listed.Dir, name), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
		if _, err := config.Check(listed.ImportPath, positions, files, info); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
				if problem := chanceAt(info, node, stack); problem != "" {
					findings = append(findings, positions.Position(node.Pos()).String()+": "+problem)
				}
				return true
			})
		}
	}
	return findings
}

func chanceAt(info *types.Info, node ast.Node, stack []ast.Node) string {
	const mapOrder = "a map has no order; use slices.Sorted(maps.Keys(m))"
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "concurrency belongs to the dispatcher"
	case *ast.RangeStmt:
		if _, isMap := info.TypeOf(node.X).Underlying().(*types.Map); isMap {
			return mapOrder
		}
	case *ast.CallExpr:
		switch callee(info, node) {
		case "(*sync.WaitGroup).Go":
			return "concurrency belongs to the dispatcher"
		case "maps.Keys", "maps.Values", "maps.All", "(*sync.Map).Range":
			if !strings.HasPrefix(callee(info, stack[len(stack)-1]), "slices.Sorted") {
				return mapOrder
			}
		}
	}
	return ""
}

func callee(info *types.Info, node ast.Node) string {
	if call, ok := node.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			if function, ok := info.Uses[selector.Sel].(*types.Func); ok {
				return function.FullName()
			}
		}
	}
	return ""
}
