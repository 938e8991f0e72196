package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/terms"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A search looks in three places. Each has its own share of matches, so a chatty job cannot crowd out Master Chief.
const (
	matchesPerPlace = 15
	matchesPerFile  = 5
	// Files have no index, since anyone may change them.
	timeForFiles     = 2 * time.Second
	maxSearchedBytes = 8 << 20

	moreMatches = "there are more matches; add a word to bring up others"
)

func (t *Toolbox) search(ctx context.Context, settings *messages.Settings, request messages.ToolRequest, text string) (string, error) {
	query, err := terms.Parse(text)
	if err != nil {
		return "", err
	}
	history := history{store: t.store, query: query, zone: settings.Zone, asking: request.Turn}
	places := []struct {
		title  string
		search func(context.Context, *findings) error
	}{
		{"Workspace files", func(ctx context.Context, found *findings) error {
			return workspace(settings.Workspace).search(ctx, query, found)
		}},
		{"Master Chief", history.searchMaster},
		{"Other conversations", history.searchOthers},
	}
	var sections []string
	for _, place := range places {
		found := searchPlace(ctx, place.search)
		if len(found) > 0 {
			sections = append(sections, place.title+", best first:\n"+strings.Join(found, "\n"))
		}
	}
	if len(sections) == 0 {
		return "Nothing holds any of those words. Try others.", nil
	}
	return strings.Join(sections, "\n\n"), nil
}

// findings is the lines that one place yielded.
type findings struct {
	lines []string
	// partial says what the search skipped, if anything.
	partial string
}

// searchPlace searches one place, and ends its lines with a note if it did not see everything.
func searchPlace(ctx context.Context, search func(context.Context, *findings) error) []string {
	var found findings
	var stopped error
	if err := persistence.Catch(func() { stopped = search(ctx, &found) }); err != nil {
		stopped = err
	}
	switch {
	case stopped != nil:
		return append(found.lines, fmt.Sprintf("[stopped early: %v]", stopped))
	case found.partial != "":
		return append(found.lines, "["+found.partial+"]")
	default:
		return found.lines
	}
}

// fileMatch is a line of a file, or the whole file, with the number of the query's terms that it has.
type fileMatch struct {
	where, text string
	terms       int
}

// keepBest adds a match after those that have as many terms, and keeps one more than may be listed.
func keepBest(best []fileMatch, next fileMatch, listed int) []fileMatch {
	best = append(best, next)
	slices.SortStableFunc(best, func(a, b fileMatch) int { return cmp.Compare(b.terms, a.terms) })
	return best[:min(len(best), listed+1)]
}

func (w workspace) search(ctx context.Context, query *terms.Query, found *findings) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeForFiles, errors.New("time ran out before the rest was searched"))
	defer cancel()
	var best []fileMatch
	err := w.with(".", func(root *os.Root, top string) error {
		return fs.WalkDir(root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case err != nil:
				found.partial = name + " could not be read"
			case entry.IsDir() && name != top && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case !entry.IsDir():
				for _, match := range searchFile(root, name, query, found) {
					best = keepBest(best, match, matchesPerPlace)
				}
			}
			return nil
		})
	})
	if len(best) > matchesPerPlace {
		best, found.partial = best[:matchesPerPlace], moreMatches
	}
	for _, match := range best {
		found.lines = append(found.lines, match.where+": "+query.Excerpt(match.text))
	}
	return err
}

// searchFile returns a file's best lines or, if the words are spread over the file and its name, the file as one match.
func searchFile(root *os.Root, name string, query *terms.Query, found *findings) (best []fileMatch) {
	// A file that is not text, or not inside the workspace, can still match by name.
	text, more, _ := readText(root, name, maxSearchedBytes)
	if more {
		found.partial = fmt.Sprintf("only the first %d MiB of %s was searched", maxSearchedBytes>>20, name)
	}
	inAll := query.Count(name + "\n" + text)
	if inAll == 0 {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if count := query.Count(line); count > 0 {
			best = keepBest(best, fileMatch{fmt.Sprint(name, ":", number), line, count}, matchesPerFile)
		}
	}
	if len(best) == 0 || best[0].terms < inAll {
		// Words that are far apart count for less than those of one line.
		return []fileMatch{{name, text, max(1, inAll-1)}}
	}
	if len(best) > matchesPerFile {
		best, found.partial = best[:matchesPerFile], name+" has more matches"
	}
	return best
}
