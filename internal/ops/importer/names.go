package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

var (
	// notATitle matches a column heading, or an entry or variable that was commented out.
	notATitle = lazy.Regexp(`(?i)^(m\s+h\s+dom|min(ute)?\s+hour|[0-9*][0-9*/,-]*\s+[0-9*]|\*|@\w+\s|\w+\s*=)`)
	separator = lazy.Regexp(`&&|\|\||;`)
	notInID   = lazy.Regexp(`[^a-z0-9]+`)

	setupCommands = []string{"cd", "test", "[", ".", "source", "sleep", "export"}
	// wrapper matches a program that only runs another, with its options.
	wrapper = lazy.Regexp(`^(\S*/)?((sudo|doas|runuser)( -[ug] \S+| -\S+)*|flock( -w \S+| -\S+)* \S+( -c)?|` +
		`(nice|ionice|timeout|env|nohup|chronic|time|exec|(ba|z)?sh|python[0-9.]*|php[0-9.]*|perl|ruby|node)( -\S+| [0-9][0-9.]*[smhd]?)*) `)
)

// nameFor takes the comment just above the entry. A long one is the file's
// own preamble. The arguments are left out, because they can hold a password.
func nameFor(comments []string, command string) string {
	const longestTitle = 3
	comments = slices.DeleteFunc(comments, func(line string) bool { return line == "" })
	if len(comments) > 0 && len(comments) <= longestTitle {
		if title := strings.Join(strings.Fields(comments[0]), " "); !notATitle().MatchString(title) {
			return fmt.Sprintf("%.80s", title)
		}
	}
	return fmt.Sprintf("%.80s", program(command, withoutWrappers))
}

func withoutWrappers(step string) string {
	const mostWrappers = 8
	// Bash's test is not among the setup commands, because ids that were already given depend on those.
	if strings.HasPrefix(step, "[[ ") {
		return ""
	}
	for range mostWrappers {
		step = strings.TrimLeft(wrapper().ReplaceAllString(step, ""), `"'`)
	}
	return step
}

// program finds the word that best says what a command does, once simplify has been over each of its steps.
func program(command string, simplify func(step string) string) string {
	for _, step := range separator().Split(command, -1) {
		words := slices.DeleteFunc(strings.Fields(step), func(word string) bool { return strings.Contains(word, "=") })
		words = strings.Fields(simplify(strings.Join(words, " ")))
		if len(words) > 0 && !slices.Contains(setupCommands, words[0]) {
			return path.Base(strings.Trim(words[0], `"'({`))
		}
	}
	return "cron"
}

// tellApart adds to each name that several jobs share their schedules, and then, if need be, their places in the file.
func tellApart(entries []Entry) {
	for _, detail := range []func(Entry) string{
		func(entry Entry) string { return fmt.Sprintf(" (%.40s)", entry.Job.Schedule) },
		func(entry Entry) string { return fmt.Sprintf(", entry %d", entry.Line) },
	} {
		byName := map[string][]Entry{}
		for _, entry := range entries {
			if entry.Job != nil {
				byName[entry.Job.Name] = append(byName[entry.Job.Name], entry)
			}
		}
		for name, namesakes := range byName {
			for i := 0; i < len(namesakes) && len(namesakes) > 1 && name != ""; i++ {
				namesakes[i].Job.Name += detail(namesakes[i])
			}
		}
	}
}

// idFor depends on neither comments, variables nor the line's number, so an
// edit to those does not make a second job of the same entry. It keeps a wrapper's
// name, as the ids of jobs that were already imported do.
func (c *crontab) idFor(command string, identity ...string) messages.JobID {
	id := idFrom(program(command, strings.TrimSpace), command+"\x00"+strings.Join(identity, "\x00"))
	c.taken[id]++
	if c.taken[id] > 1 {
		return messages.JobID(fmt.Sprintf("%s-%d", id, c.taken[id]))
	}
	return id
}

func idFrom(name, identity string) messages.JobID {
	slug := strings.Trim(fmt.Sprintf("%.30s", notInID().ReplaceAllString(strings.ToLower(name), "-")), "-")
	digest := sha256.Sum256([]byte(identity))
	return messages.JobID(fmt.Sprintf("%s-%x", cmp.Or(slug, "cron"), digest[:4]))
}
