// Package crontab turns a crontab into jobs that do what cron did.
package crontab

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/schedule"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxEntries = 10_000
	// maxVariableBytes bounds what is copied into every command.
	maxVariableBytes = 16 << 10
)

// Options says how to read a crontab.
type Options struct {
	// User is set for a system crontab, whose sixth field names a user. Only this user's lines become jobs.
	User string
	// Base gives every job the fields that a crontab cannot.
	Base messages.Job
}

// Entry is a line that schedules something.
type Entry struct {
	Line int `json:"line"`
	// Job is nil for a line that cannot become one, and Note then says why.
	Job  *messages.Job `json:"job"`
	Note string        `json:"note,omitempty"`
}

type reader struct {
	Options
	environment
	comments []string
	taken    map[messages.JobID]int
	entries  []Entry
}

// Parse returns the crontab's entries, or the first line that it cannot read.
// An entry that is read again gets the same id.
func Parse(name string, saved []byte, options Options) ([]Entry, error) {
	text, err := textfile.Decode(name, saved)
	if err != nil {
		return nil, err
	}
	r := &reader{Options: options, taken: map[messages.JobID]int{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := r.line(number, strings.TrimSpace(line)); err != nil {
			return nil, &textfile.Error{File: name, Line: number, Message: err.Error()}
		}
	}
	return r.entries, nil
}

var assignment = regexp.MustCompile(`^([A-Za-z_]\w*)\s*=\s*(.*)$`)

func (r *reader) line(number int, line string) error {
	if strings.HasPrefix(line, "#") {
		r.comments = append(r.comments, strings.Trim(line, "#=- \t"))
		return nil
	}
	comments := r.comments
	r.comments = nil
	if line == "" {
		return nil
	}
	if parts := assignment.FindStringSubmatch(line); parts != nil {
		return r.set(parts[1], unquote(parts[2]))
	}
	if len(r.entries) == maxEntries {
		return fmt.Errorf("there are more entries than the limit of %d", maxEntries)
	}
	entry, err := r.entry(line, comments)
	entry.Line = number
	r.entries = append(r.entries, entry)
	return err
}

func (r *reader) entry(line string, comments []string) (Entry, error) {
	// In cronie a leading minus only keeps the run out of syslog.
	line = strings.TrimPrefix(line, "-")
	count := 5
	if strings.HasPrefix(line, "@") {
		count = 1
	}
	timing, command := cutFields(line, count)
	first, rest := cutFields(command, 1)
	switch {
	case command == "" || !startsLikeEntry.MatchString(line):
		return Entry{}, errors.New("expected five time fields and a command, NAME=value or a # comment")
	case strings.EqualFold(timing, "@reboot"):
		return Entry{Note: "@reboot is no time to schedule; leave it with cron, under `pippa run` to hear of its failure"}, nil
	case r.User == "" && first == "root":
		return Entry{}, errors.New("the sixth field is a user, as in /etc/crontab; add --system")
	case r.User != "" && first != r.User:
		return Entry{Note: fmt.Sprintf("it runs as %.40s, and a job would run as %s", first, r.User)}, nil
	case r.User != "":
		command = rest
	}
	command, input, hasInput := splitInput(command)
	if command == "" {
		return Entry{}, errors.New("the command is missing")
	}
	job := r.Base
	job.Schedule, job.Timezone = timing, r.zone
	job.Name, job.Command = nameFor(comments, command), r.script(command, input, hasInput)
	job.ID = r.idFor(command, strings.ToLower(timing), r.zone, input)
	job, err := schedule.CheckJob(job, nil)
	entry := Entry{Job: &job}
	if hasInput {
		entry.Note = `as in cron, what follows % is the command's input; a plain percent sign is written \%`
	}
	return entry, err
}

var startsLikeEntry = regexp.MustCompile(`^[0-9*@~H]`)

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
