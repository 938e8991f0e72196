package importer

import (
	"os/exec"
	"os/user"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

type crontab struct {
	Options
	environment
	comments []string
	taken    map[messages.JobID]int
	entries  []Entry
}

func parseCrontab(name, text string, options Options) ([]Entry, error) {
	c := &crontab{Options: options, taken: map[messages.JobID]int{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := c.line(number, strings.TrimSpace(line)); err != nil {
			return nil, &textfile.Error{File: name, Line: number, Message: err.Error()}
		}
	}
	return c.entries, nil
}

var assignment = lazy.Regexp(`^([A-Za-z_]\w*)\s*=\s*(.*)$`)

// line fails only at a limit.
func (c *crontab) line(number int, line string) error {
	if strings.HasPrefix(line, "#") {
		c.comments = append(c.comments, strings.Trim(line, "#=- \t"))
		return nil
	}
	comments := c.comments
	c.comments = nil
	if line == "" {
		return nil
	}
	if parts := assignment().FindStringSubmatch(line); parts != nil {
		return c.set(parts[1], unquote(parts[2]))
	}
	if len(c.entries) == messages.MaxJobs {
		return errTooMany
	}
	entry := c.checked(c.entry(line, comments))
	entry.Line = number
	c.entries = append(c.entries, entry)
	return nil
}

var (
	startsLikeEntry = lazy.Regexp(`^[0-9*@~H]`)
	timeField       = lazy.Regexp(`(?i)^([0-9*?/,#-]|sun|mon|tue|wed|thu|fri|sat)+$`)
	userName        = lazy.Regexp(`^[a-z_][a-z0-9_-]*$`)
)

func (c *crontab) entry(line string, comments []string) Entry {
	// In cronie a leading minus only keeps the run out of syslog.
	line = strings.TrimPrefix(line, "-")
	count := 5
	if strings.HasPrefix(line, "@") {
		count = 1
	}
	timing, command := cutFields(line, count)
	first, rest := cutFields(command, 1)
	switch {
	case command == "" || !startsLikeEntry().MatchString(line):
		return skipped("expected five time fields and a command, NAME=value or a # comment")
	case timeField().MatchString(first):
		return skipped("it has more than five time fields; if the first is for seconds, or the last for years, remove it")
	case c.User == "" && isUserField(first, rest):
		return skipped("%.40s seems to be a user, as in /etc/crontab; add --system, or give the full path if it is a program", first)
	case c.User != "" && first != c.User:
		return skipped("it runs as %.40s, and a job would run as %s", first, c.User)
	case c.User != "":
		command = rest
	}
	job := c.Base
	if option, rest := cutFields(command, 1); option == "-n" {
		// cronie then mails the output only if the command fails.
		command, job.NotifyOn = rest, messages.OnActionable
	}
	command, input, hasInput := splitInput(command)
	if command == "" {
		return skipped("the command is missing")
	}
	job.Name, job.Command, job.Timezone = nameFor(comments, command), c.script(command, input, hasInput), c.zone
	job.ID = c.idFor(command, strings.ToLower(timing), c.zone, input)
	entry := Entry{Job: &job}
	entry.setTiming(timing)
	if hasInput {
		entry.AddNote(`as in cron, what follows %% is the command's input; a plain percent sign is written \%%`)
	}
	return entry
}

// isUserField reports whether a command's first word is a user's name. Some
// users, such as mail and backup, share their names with programs.
func isUserField(first, rest string) bool {
	if first == "root" || !userName().MatchString(first) || rest == "" || rest[0] == '-' || startsCommand(first+" "+rest) {
		return first == "root"
	}
	_, err := user.Lookup(first)
	// In "rclone sync", a second word that is on the PATH is still only an argument.
	second, _ := cutFields(rest, 1)
	return err == nil || second == "cd" || wrapper().MatchString(rest) || strings.HasPrefix(rest, "/") && startsCommand(rest)
}

func startsCommand(text string) bool {
	first, _ := cutFields(text, 1)
	_, err := exec.LookPath(first)
	return err == nil || slices.Contains(setupCommands, first) || first == "command" || wrapper().MatchString(text)
}

// cutFields returns the first fields, joined by one space, and the rest as it was typed.
func cutFields(line string, count int) (fields, rest string) {
	var taken []string
	for field := range strings.FieldsSeq(line) {
		if len(taken) == count {
			break
		}
		taken = append(taken, field)
		_, line, _ = strings.Cut(line, field)
	}
	return strings.Join(taken, " "), strings.TrimSpace(line)
}

func unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
		return value[1:last]
	}
	return value
}
