package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A search looks in three places. Each has its own share of time and of
// matches, so a chatty job cannot crowd out Master Chief.
const (
	timePerPlace     = 2 * time.Second
	matchesPerPlace  = 15
	matchesPerSource = 5
	maxSearchedBytes = 8 << 20
	maxQueryWords    = 16
	excerptRunes     = 300
)

func (t *Toolbox) search(ctx context.Context, settings *messages.Settings, request messages.ToolRequest, text string) (string, error) {
	words := query(strings.Fields(strings.ToLower(strings.ReplaceAll(text, `"`, " "))))
	if len(words) == 0 || len(words) > maxQueryWords {
		return "", fmt.Errorf("the query must have from 1 to %d words", maxQueryWords)
	}
	history := history{store: t.store, words: words, zone: settings.Zone, asking: request.Turn}
	places := []struct {
		title  string
		search func(context.Context, *findings) error
	}{
		{"Workspace files", func(ctx context.Context, found *findings) error {
			return workspace(settings.Workspace).search(ctx, words, found)
		}},
		{"Master Chief, newest first", history.searchMaster},
		{"Other conversations, newest first", history.searchOthers},
	}
	var sections []string
	for _, place := range places {
		found := searchPlace(ctx, place.search)
		if len(found) > 0 {
			sections = append(sections, place.title+":\n"+strings.Join(found, "\n"))
		}
	}
	if len(sections) == 0 {
		return "Nothing holds all of those words. Try fewer, or others.", nil
	}
	return strings.Join(sections, "\n\n"), nil
}

var errTooManyMatches = errors.New("there are more matches; add a word to narrow the search")

// findings is the lines that one place yielded.
type findings struct {
	lines []string
	// partial says what the search skipped, if anything.
	partial string
}

func (f *findings) add(format string, values ...any) error {
	if len(f.lines) == matchesPerPlace {
		return errTooManyMatches
	}
	f.lines = append(f.lines, fmt.Sprintf(format, values...))
	return nil
}

// searchPlace searches one place, and ends its lines with a note if it did not see everything.
func searchPlace(ctx context.Context, search func(context.Context, *findings) error) []string {
	ctx, cancel := context.WithTimeoutCause(ctx, timePerPlace, errors.New("time ran out before the rest was searched"))
	defer cancel()
	var found findings
	var stopped error
	if err := persistence.Catch(func() { stopped = search(ctx, &found) }); err != nil {
		stopped = err
	}
	switch {
	case errors.Is(stopped, errTooManyMatches):
		return append(found.lines, fmt.Sprintf("[stopped early: %v]", errTooManyMatches))
	case stopped != nil:
		return append(found.lines, fmt.Sprintf("[stopped early: %v]", stopped))
	case found.partial != "":
		return append(found.lines, "["+found.partial+"]")
	default:
		return found.lines
	}
}

// query is lower-case words that must all be present, in any order.
type query []string

func (q query) matches(text string) bool {
	lower := strings.ToLower(text)
	return !slices.ContainsFunc(q, func(word string) bool { return !strings.Contains(lower, word) })
}

// excerpt is the text around the longest word's first match, on one line.
func (q query) excerpt(text string) string {
	lower := strings.ToLower(text)
	longest := slices.MaxFunc(q, func(a, b string) int { return len(a) - len(b) })
	// Lowering keeps the count of runes, but not of bytes.
	at := utf8.RuneCountInString(lower[:max(0, strings.Index(lower, longest))])
	runes := []rune(text)
	from := max(0, min(at-excerptRunes/3, len(runes)-excerptRunes))
	to := min(len(runes), from+excerptRunes)
	excerpt := strings.Join(strings.Fields(string(runes[from:to])), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(runes) {
		excerpt += "…"
	}
	return excerpt
}

func (w workspace) search(ctx context.Context, words query, found *findings) error {
	return w.with(".", func(root *os.Root, top string) error {
		return fs.WalkDir(root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case err != nil:
				found.partial = name + " could not be read"
				return nil
			case entry.IsDir() && name != top && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.IsDir():
				return nil
			default:
				return searchFile(root, name, words, found)
			}
		})
	})
}

// searchFile lists the lines that hold every word. If the words are spread
// over the file and its name, it gives one excerpt.
func searchFile(root *os.Root, name string, words query, found *findings) error {
	// A file that is not text, or not inside the workspace, can still match by name.
	text, more, _ := readText(root, name, maxSearchedBytes)
	if more {
		found.partial = fmt.Sprintf("only the first %d MiB of %s was searched", maxSearchedBytes>>20, name)
	}
	if !words.matches(name + "\n" + text) {
		return nil
	}
	number, listed := 0, 0
	for line := range strings.Lines(text) {
		number++
		if !words.matches(line) {
			continue
		}
		listed++
		if listed > matchesPerSource {
			found.partial = name + " has more matches"
			break
		}
		if err := found.add("%s:%d: %s", name, number, words.excerpt(line)); err != nil {
			return err
		}
	}
	if listed > 0 {
		return nil
	}
	return found.add("%s: %s", name, words.excerpt(text))
}
