package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/pippa-runtime/pippa/"
	root   = "../../.."
)

// layers gives what each directory may import besides itself. The first match
// counts, and "" stands for every module but this one.
var layers = []struct {
	dir     string
	imports []string
}{
	{"messages", nil},
	{"metrics", []string{""}},
	{"persistence", []string{"", "messages"}},
	{"internal/rules", []string{"", "messages"}},
	{"internal/durable", nil},
	{"internal/attachments", []string{"", "messages", "internal/durable"}},
	{"internal/view", []string{"messages", "persistence", "internal/rules"}},
	{"internal/cooptx", []string{"messages", "persistence", "internal/rules", "internal/view"}},
	{"actors", []string{"", "messages", "metrics", "persistence", "internal/rules", "internal/view", "internal/cooptx"}},
	// A channel reads its own section of the file, with the decoder that the config lends it.
	{"internal/config", []string{"", "messages", "internal/rules", "internal/durable", "internal/outbound/channels"}},
	{"internal/outbound/channels", edge("internal/config/yamlfile", "internal/outbound/guard")},
	// A skill's front matter is YAML that people write.
	{"internal/outbound/skills", edge("internal/config/yamlfile", "internal/config/textfile")},
	{"internal/outbound", edge()},
	{"internal/inbound", edge("internal/ops")},
	{"internal/client", []string{"", "messages", "internal/rules", "internal/view", "internal/inbound/keys", "internal/outbound/command", "internal/outbound/guard"}},
	{"internal/ops", edge("internal/cooptx", "internal/config", "internal/outbound", "internal/client", "internal/inbound/keys")},
	{"internal/node", edge("actors", "internal/config", "internal/inbound", "internal/outbound", "internal/client", "internal/ops")},
	// These three drive a whole node.
	{"internal/demo", edge("internal")},
	{"internal/bench", edge("internal")},
	{"internal/testkit", edge("actors", "internal")},
	{"sim/mutate", []string{"sim", "internal/outbound/command"}},
	{"sim", edge("actors", "internal/config", "internal/ops/verify")},
	{"cmd/pippa-sim", []string{"", "messages", "actors/kit", "internal/config", "internal/rules", "sim"}},
	// The node must not hold the faulty rules of past incidents, which live in sim.
	{"cmd/pippa", edge("internal/config", "internal/inbound", "internal/outbound", "internal/client", "internal/ops", "internal/node", "internal/demo")},
}

// edge lists what any code outside the actors may import, and more.
func edge(more ...string) []string {
	return append(more, "", "messages", "metrics", "persistence", "actors/kit", "internal/rules", "internal/view", "internal/attachments", "internal/durable")
}

func within(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

func mayImport(from, imported string) bool {
	if host, _, _ := strings.Cut(imported, "/"); !strings.Contains(host, ".") {
		return true
	}
	target, ours := strings.CutPrefix(imported, module)
	if !ours {
		target = ""
	}
	for _, layer := range layers {
		if within(from, layer.dir) {
			return within(target, layer.dir) || slices.ContainsFunc(layer.imports, func(dir string) bool { return within(target, dir) })
		}
	}
	return false
}

// sourceFiles lists the module's Go files, without its tests.
func sourceFiles(t *testing.T) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if base := path.Base(name); err == nil && entry.IsDir() && (base == "testdata" || base == ".git") {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("%d files were found: %v", len(names), err)
	}
	return names
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	for _, name := range sourceFiles(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(root, name), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if !mayImport(path.Dir(name), strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s may not import %s", name, spec.Path.Value)
			}
		}
	}
}

func TestImportsThatPointTheWrongWayAreCaught(t *testing.T) {
	t.Parallel()
	for from, imported := range map[string]string{
		"messages":                "github.com/google/uuid",
		"persistence":             module + "internal/rules/coop",
		"internal/rules/outcome":  module + "persistence",
		"internal/view":           module + "actors/kit",
		"actors/scheduler":        module + "internal/outbound/command",
		"internal/node":           module + "sim",
		"cmd/pippa":               module + "sim",
		"internal/unlisted":       module + "messages",
		"internal/outbound/model": module + "internal/inbound/api",
		"internal/inbound/api":    module + "internal/outbound/model",
		"internal/ops/doctor":     module + "internal/testkit/modeltest",
	} {
		if mayImport(from, imported) {
			t.Errorf("%s would be allowed to import %s", from, imported)
		}
	}
}
