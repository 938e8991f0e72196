// Package overlay puts many mistakes into one build, through Go's -overlay so
// that no source file changes. A process's environment picks the one that is made.
package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
)

const (
	// MistakeVar holds the number of the mistake to make.
	MistakeVar = "OVERLAY_MISTAKE"
	// ReachedVar names a folder. No mistake is made, and each that could have been leaves a file there, named by its number.
	ReachedVar = "OVERLAY_REACHED"
	// Switch is the package that decides, which exists only in the overlay.
	Switch = "internal/mistake"

	switchImport = `; import "github.com/pippa-runtime/pippa/` + Switch + `"`
	switchSource = `package mistake

import (
	"os"
	"path/filepath"
	"sync"
)

var (
	chosen, folder = os.Getenv("` + MistakeVar + `"), os.Getenv("` + ReachedVar + `")
	noted          sync.Map
)

func Made(number string) bool {
	if folder == "" {
		return number == chosen
	}
	if _, before := noted.LoadOrStore(number, true); !before {
		_ = os.WriteFile(filepath.Join(folder, number), nil, 0o600)
	}
	return false
}
`
)

// Made is the Go expression that says whether to make a mistake.
func Made(number int) string { return fmt.Sprintf(`mistake.Made("%d")`, number) }

// Insert is text to put in a source file at an offset.
type Insert struct {
	At   int
	Text string
}

// Write returns the path of the file for the -overlay flag. Files are relative to the working directory, which is the module's root.
func Write(scratch string, inserts map[string][]Insert) (string, error) {
	sources := map[string][]byte{Switch + "/mistake.go": []byte(switchSource)}
	for file, list := range inserts {
		source, err := os.ReadFile(file)
		if err == nil {
			sources[file], err = Apply(source, list)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", file, err)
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
	listing, err := json.Marshal(struct{ Replace map[string]string }{replace})
	path := filepath.Join(scratch, "overlay.json")
	return path, errors.Join(err, os.WriteFile(path, listing, 0o600))
}

// Apply returns the source with the inserts, and with the import that they need.
func Apply(source []byte, inserts []Insert) ([]byte, error) {
	head, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	inserts = append([]Insert{{int(head.Name.End() - head.FileStart), switchImport}}, inserts...)
	slices.SortStableFunc(inserts, func(a, b Insert) int { return b.At - a.At })
	for _, insert := range inserts {
		source = slices.Concat(source[:insert.At], []byte(insert.Text), source[insert.At:])
	}
	return source, nil
}
