package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/internal/rules/mask"
)

// SecretsFile is the file of NAME=value lines in the data directory.
const SecretsFile = "secrets.env"

// ordinaryVariables are no secrets, even in that file. Every job needs them.
var ordinaryVariables = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TZ", "TMPDIR"}

// loadSecrets puts the file's variables into the environment, over those that are there, as systemd
// does. It returns the names of the secrets among them. No warning quotes the file's values.
func loadSecrets(dataDir string) (names, warnings []string, err error) {
	path := filepath.Join(dataDir, SecretsFile)
	saved, err := os.ReadFile(path)
	if dataDir == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the secrets: %w", err)
	}
	text, err := textfile.Decode(path, saved)
	if err != nil {
		return nil, nil, err
	}
	variables, warnings := parseVariables(path, text)
	for _, set := range variables {
		if err := os.Setenv(set.name, set.value); err != nil {
			return nil, nil, fmt.Errorf("%s: cannot set %s: %w", path, set.name, err)
		}
		if slices.Contains(ordinaryVariables, set.name) {
			continue
		}
		names = append(names, set.name)
		if set.value != "" && len(set.value) < mask.Shortest {
			warnings = append(warnings, fmt.Sprintf("%s: %s has fewer than %d characters, so it is not masked in output", path, set.name, mask.Shortest))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), warnings, nil
}

type variable struct{ name, value string }

// assignment also takes a shell's "export", which systemd does not.
var assignment = lazy.Regexp(`^(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=`)

// parseVariables reads the format of systemd's EnvironmentFile, and skips each line that it cannot use.
func parseVariables(path, text string) (variables []variable, warnings []string) {
	for number := 1; text != ""; {
		text = strings.TrimLeft(text, " \t")
		line, rest, _ := strings.Cut(text, "\n")
		problem := ""
		switch start := assignment().FindStringSubmatch(line); {
		case line == "", line[0] == '#', line[0] == ';':
		case start == nil:
			problem = "it is not of the form NAME=value"
		default:
			value, after, closed := readValue(text[len(start[0]):])
			if closed {
				variables, rest = append(variables, variable{start[1], value}), after
			} else {
				problem = "the quote in the value of " + start[1] + " is never closed"
			}
		}
		if problem != "" {
			warnings = append(warnings, (&textfile.Error{File: path, Line: number, Message: problem + ", so it was skipped"}).Error())
		}
		number += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return variables, warnings
}

// readValue reads quoted parts, and then the rest of the line, in which a quote is an ordinary character.
func readValue(text string) (value, rest string, closed bool) {
	var read strings.Builder
	for {
		text = strings.TrimLeft(text, " \t")
		var part string
		switch {
		case strings.HasPrefix(text, "'"):
			part, text, closed = strings.Cut(text[1:], "'")
		case strings.HasPrefix(text, `"`):
			part, text, closed = readDoubleQuoted(text[1:])
		default:
			part, text = readBare(text)
			return read.String() + part, text, true
		}
		if !closed {
			return "", "", false
		}
		read.WriteString(part)
	}
}

func readDoubleQuoted(text string) (value, rest string, closed bool) {
	var read []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			return string(read), text[i+1:], true
		case strings.HasPrefix(text[i:], "\\\n"):
			i++
		case text[i] == '\\' && i+1 < len(text) && strings.ContainsAny(text[i+1:i+2], "\"\\`$"):
			i++
			read = append(read, text[i])
		default:
			read = append(read, text[i])
		}
	}
	return "", "", false
}

func readBare(text string) (value, rest string) {
	var read []byte
	// kept leaves out the spaces at the end, unless they were escaped.
	kept := 0
	for i := 0; i < len(text); i++ {
		escaped := text[i] == '\\'
		if escaped {
			i++
		}
		switch {
		case i == len(text), escaped && text[i] == '\n':
			kept = len(read)
		case text[i] == '\n':
			return string(read[:kept]), text[i+1:]
		default:
			read = append(read, text[i])
			if escaped || text[i] != ' ' && text[i] != '\t' {
				kept = len(read)
			}
		}
	}
	return string(read[:kept]), ""
}
