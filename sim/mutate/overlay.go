package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// The switch is a package that exists only in the overlay. With it, one build
// holds every removal, and a process's environment picks the one that applies.
const (
	switchFile   = "internal/removal/removal.go"
	switchImport = `; import "github.com/pippa-runtime/pippa/internal/removal"`
	removedVar   = "MUTATE_REMOVED"
	reachedVar   = "MUTATE_REACHED"
	switchSource = `package removal

import (
	"os"
	"path/filepath"
	"sync"
)

var (
	removed, folder = os.Getenv("` + removedVar + `"), os.Getenv("` + reachedVar + `")
	noted           sync.Map
)

func Keeps(site string) bool {
	if folder == "" {
		return site != removed
	}
	if _, before := noted.LoadOrStore(site, true); !before {
		_ = os.WriteFile(filepath.Join(folder, site), nil, 0o600)
	}
	return true
}
`
)

// writeOverlay returns the path of the file for Go's -overlay flag.
func writeOverlay(scratch string, sites []site) (string, error) {
	sources := map[string][]byte{switchFile: []byte(switchSource)}
	for _, s := range sites {
		if sources[s.file] != nil {
			continue
		}
		source, err := os.ReadFile(s.file)
		if err != nil {
			return "", err
		}
		if sources[s.file], err = withSwitches(s.file, source, sites); err != nil {
			return "", err
		}
	}
	replace := map[string]string{}
	for file, source := range sources {
		original, err := filepath.Abs(file)
		changed := filepath.Join(scratch, fmt.Sprintf("%d.go", len(replace)))
		if err := errors.Join(err, os.WriteFile(changed, source, 0o600)); err != nil {
			return "", err
		}
		replace[original] = changed
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "overlay.json")
	return path, os.WriteFile(path, overlay, 0o600)
}

// withSwitches puts each of the file's sites behind the switch, under its number. A guard
// asks only once its condition holds, so a site that is reached is one that mattered.
func withSwitches(file string, source []byte, sites []site) ([]byte, error) {
	head, err := parser.ParseFile(token.NewFileSet(), file, source, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	inserts := map[int]string{int(head.Name.End() - head.FileStart): switchImport}
	for number, s := range sites {
		switch keeps := fmt.Sprintf(`removal.Keeps("%d")`, number); {
		case s.file != file:
		case s.guard:
			inserts[s.from], inserts[s.to] = "(", ") && "+keeps
		default:
			inserts[s.from], inserts[s.to] = "if "+keeps+" { ", " }"
		}
	}
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(inserts))) {
		source = slices.Concat(source[:offset], []byte(inserts[offset]), source[offset:])
	}
	return source, nil
}
