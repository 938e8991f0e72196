package crontab

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

var (
	// notATitle matches a column heading, or an entry or variable that was commented out.
	notATitle = regexp.MustCompile(`(?i)^(m\s+h\s+dom|min(ute)?\s+hour|[0-9*][0-9*/,-]*\s+[0-9*]|\*|@\w+\s|\w+\s*=)`)
	separator = regexp.MustCompile(`&&|\|\||;`)
	notInID   = regexp.MustCompile(`[^a-z0-9]+`)
)

// nameFor takes the comment just above the entry. A long one is the file's
// own preamble. The arguments are left out, because they can hold a password.
func nameFor(comments []string, command string) string {
	const longestTitle = 3
	comments = slices.DeleteFunc(comments, func(line string) bool { return line == "" })
	if len(comments) > 0 && len(comments) <= longestTitle {
		if title := strings.Join(strings.Fields(comments[0]), " "); !notATitle.MatchString(title) {
			return fmt.Sprintf("%.80s", title)
		}
	}
	return fmt.Sprintf("%.80s", program(command))
}

// program finds the word that best says what a command does.
func program(command string) string {
	setupCommands := []string{"cd", "test", "[", ".", "source", "sleep", "export"}
	for _, step := range separator.Split(command, -1) {
		words := slices.DeleteFunc(strings.Fields(step), func(word string) bool { return strings.Contains(word, "=") })
		if len(words) > 0 && !slices.Contains(setupCommands, words[0]) {
			return path.Base(strings.Trim(words[0], `"'({`))
		}
	}
	return "cron"
}

// idFor depends on neither comments, variables nor the line's number, so an
// edit to those does not make a second job of the same entry.
func (r *reader) idFor(command string, identity ...string) messages.JobID {
	slug := strings.Trim(fmt.Sprintf("%.30s", notInID.ReplaceAllString(strings.ToLower(program(command)), "-")), "-")
	digest := sha256.Sum256([]byte(command + "\x00" + strings.Join(identity, "\x00")))
	id := messages.JobID(fmt.Sprintf("%s-%x", cmp.Or(slug, "cron"), digest[:4]))
	r.taken[id]++
	if r.taken[id] > 1 {
		return messages.JobID(fmt.Sprintf("%s-%d", id, r.taken[id]))
	}
	return id
}
