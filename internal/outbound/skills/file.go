package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/config/textfile"
	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	fileName            = "SKILL.md"
	maxFileBytes        = 100 << 10
	maxDescriptionRunes = 1024
)

// parsedFile is what came of a SKILL.md, as it was when info was taken.
type parsedFile struct {
	info  fs.FileInfo
	skill messages.Skill
	err   error
}

func load(dir *os.Root, before parsedFile) parsedFile {
	info, err := dir.Stat(fileName)
	switch was := before.info; {
	case errors.Is(err, fs.ErrNotExist):
		return parsedFile{err: errors.New("it has no " + fileName + ", in that letter case")}
	case err != nil:
		return parsedFile{err: err}
	case !info.Mode().IsRegular():
		return parsedFile{err: errors.New(fileName + " is not an ordinary file")}
	case info.Size() > maxFileBytes:
		return parsedFile{err: fmt.Errorf("%s is larger than the limit of %d KiB; move detail to files beside it", fileName, maxFileBytes>>10)}
	case was != nil && os.SameFile(was, info) && was.ModTime().Equal(info.ModTime()) && was.Size() == info.Size():
		return before
	}
	saved, err := dir.ReadFile(fileName)
	if err != nil {
		return parsedFile{err: err}
	}
	skill, err := parse(saved)
	return parsedFile{info, skill, err}
}

var (
	// frontMatter keeps the line breaks before the YAML, so that its errors have the file's line numbers.
	frontMatter = lazy.Regexp(`(?s)^(\s*)---[ \t]*(\n.*?)\n---[ \t]*(?:\n|$)`)
	// topEntry is a key with the lines of its value.
	topEntry       = lazy.Regexp(`(?m)^\w[\w-]*:.*(?:\n+[ \t-].*)*`)
	plainWithColon = lazy.Regexp(`^[\pL\d].*:( |$)`)
	validName      = lazy.Regexp(`^[\pL\d][\pL\d_.-]{0,63}$`)
)

// tidied mends what other clients let pass, and so published skills have: a colon in a plain description,
// and other keys whose values are not YAML. Each line keeps its number.
func tidied(yaml string) string {
	return topEntry().ReplaceAllStringFunc(yaml, func(entry string) string {
		key, value, _ := strings.Cut(entry, ":")
		value, lineEnds := strings.Join(strings.Fields(value), " "), strings.Repeat("\n", strings.Count(entry, "\n"))
		switch key = strings.ToLower(key); {
		case key != "name" && key != "description":
			return lineEnds
		case plainWithColon().MatchString(value):
			return key + ": " + strconv.Quote(value) + lineEnds
		default:
			return entry
		}
	})
}

func parse(saved []byte) (messages.Skill, error) {
	text, err := textfile.Decode(fileName, saved)
	if err != nil {
		return messages.Skill{}, err
	}
	found := frontMatter().FindStringSubmatch(text)
	if found == nil {
		return messages.Skill{}, errors.New(fileName + " must start with its name and description, between two lines of ---")
	}
	keys, err := yamlfile.Parse(fileName, []byte(found[1]+tidied(found[2])+"\n"))
	if err != nil {
		return messages.Skill{}, err
	}
	skill := messages.Skill{
		Name:         strings.ToLower(strings.Join(strings.Fields(keys.Entry("name").Text), "-")),
		Description:  fmt.Sprintf("%.*s", maxDescriptionRunes, strings.Join(strings.Fields(keys.Entry("description").Text), " ")),
		Instructions: strings.TrimSpace(text[len(found[0]):]),
	}
	switch {
	case !validName().MatchString(skill.Name):
		return messages.Skill{}, errors.New(fileName + " needs a name, of up to 64 letters, digits and hyphens")
	case skill.Description == "":
		return messages.Skill{}, errors.New(fileName + " needs a description, which says when to use it")
	}
	return skill, nil
}
