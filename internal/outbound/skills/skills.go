// Package skills finds the skills in the workspace and in the folders that the config lists.
package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pippa-runtime/pippa/messages"
)

const maxSkills = 500

// Installed is a skill and its folder.
type Installed struct {
	messages.Skill
	Dir string
}

// Found is the skills that can be used, by name, and what is wrong with any.
type Found struct {
	Skills   []Installed
	Problems []string
}

// Named returns a skill, whatever the letter case of its name.
func (f Found) Named(name string) (Installed, bool) {
	at := slices.IndexFunc(f.Skills, func(skill Installed) bool { return strings.EqualFold(skill.Name, name) })
	if at < 0 {
		return Installed{}, false
	}
	return f.Skills[at], true
}

// Finder parses a skill's file again only when it has changed. It is safe for concurrent use.
type Finder struct {
	mu     sync.Mutex
	parsed map[string]parsedFile
}

// Find looks in the workspace and then in each listed folder. The first skill of a name counts.
func (f *Finder) Find(settings *messages.Settings) Found {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := search{before: f.parsed, parsed: map[string]parsedFile{}}
	own := filepath.Join(settings.Workspace, messages.SkillsDir)
	if _, err := os.Lstat(own); err == nil {
		s.folder(own, func(dir string) (*os.Root, error) { return openWithin(settings.Workspace, dir) })
	}
	for _, folder := range settings.SkillFolders {
		if _, err := os.Stat(filepath.Join(folder, fileName)); err == nil {
			s.skill(folder, os.OpenRoot)
		} else if folder != own {
			s.folder(folder, os.OpenRoot)
		}
	}
	f.parsed = s.parsed
	slices.SortFunc(s.Skills, func(a, b Installed) int { return strings.Compare(a.Name, b.Name) })
	return s.Found
}

// openWithin keeps a link in the workspace from leading the read tool out of it.
func openWithin(workspace, dir string) (*os.Root, error) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	inside, err := root.OpenRoot(strings.TrimPrefix(dir, workspace+string(filepath.Separator)))
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, errors.New("it is a link that leads out of the workspace; list the folder that it points to under skills in pippa.yaml")
	}
	return inside, err
}

type search struct {
	Found
	before, parsed map[string]parsedFile
}

type opener func(dir string) (*os.Root, error)

func (s *search) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

func (s *search) folder(folder string, open opener) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.problem("a folder of skills cannot be read: %v", err)
	}
	for _, entry := range entries {
		dir := filepath.Join(folder, entry.Name())
		info, err := os.Stat(dir)
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case len(s.parsed) >= maxSkills:
			s.problem("there are more skills than the limit of %d; those from %s on are left out", maxSkills, dir)
			return
		case err != nil:
			s.problem("a skill is left out: %v", err)
		case info.IsDir():
			s.skill(dir, open)
		case strings.EqualFold(entry.Name(), fileName):
			s.problem("%s is left out: a skill needs a folder of its own, as in NAME/%s", dir, fileName)
		}
	}
}

func (s *search) skill(dir string, open opener) {
	root, err := open(dir)
	if err != nil {
		s.problem("%s is left out: %v", dir, err)
		return
	}
	defer root.Close()
	file := load(root, s.before[dir])
	s.parsed[dir] = file
	switch first, taken := s.Named(file.skill.Name); {
	case file.err != nil:
		s.problem("%s is left out: %v", dir, file.err)
	case taken:
		s.problem("%s is left out: %s already has the name %s", dir, first.Dir, first.Name)
	default:
		s.Skills = append(s.Skills, Installed{file.skill, dir})
	}
}
