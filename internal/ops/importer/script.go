package importer

import (
	"fmt"
	"slices"
	"strings"
)

// maxVariableBytes bounds what is copied into every command.
const maxVariableBytes = 16 << 10

// environment is what the lines above an entry have set.
type environment struct {
	zone    string
	shell   string
	exports []string
}

func (e *environment) set(name, value string) error {
	switch name {
	case "MAILTO", "MAILFROM", "CONTENT_TYPE", "CONTENT_TRANSFER_ENCODING", "RANDOM_DELAY":
		// These steer cron itself, and mean nothing to the command.
		return nil
	case "CRON_TZ":
		e.zone = value
		return nil
	case "SHELL":
		e.shell = value
	}
	e.exports = slices.DeleteFunc(e.exports, func(export string) bool { return strings.HasPrefix(export, name+"=") })
	e.exports = append(e.exports, name+"="+quote(value))
	if len(strings.Join(e.exports, " ")) > maxVariableBytes {
		return fmt.Errorf("the variables are longer than the limit of %d KiB", maxVariableBytes>>10)
	}
	return nil
}

// script runs the command as cron would: with the variables, in the home
// folder, under the crontab's shell, and with its input.
func (e *environment) script(command, input string, hasInput bool) string {
	var lines []string
	if len(e.exports) > 0 {
		lines = append(lines, "export "+strings.Join(e.exports, " "))
	}
	if e.shell != "" && e.shell != "/bin/sh" {
		command = quote(e.shell) + " -c " + quote(command)
	}
	if hasInput {
		// The bracket has a line of its own because the command may end in a comment.
		command = `printf '%s\n' ` + quote(input) + " | ( " + command + "\n)"
	}
	return strings.Join(append(lines, "cd || exit", command), "\n")
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// splitInput applies cron's rule for %: the first ends the command, later
// ones end lines of its input, and \% is a plain percent sign.
func splitInput(field string) (command, input string, hasInput bool) {
	lines := strings.NewReplacer(`\\`, `\\`, `\%`, "%", "%", "\n").Replace(field)
	command, input, hasInput = strings.Cut(lines, "\n")
	return strings.TrimSpace(command), strings.TrimSuffix(input, "\n"), hasInput
}
