package tools

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

func (t *Toolbox) skillList() (list []messages.Skill) {
	for _, installed := range t.skills.Find(t.settings()).Skills {
		list = append(list, installed.Skill)
	}
	return list
}

// read finds a skill's files under skills/NAME, wherever its folder is. They cannot lead out of that folder.
func (t *Toolbox) read(files workspace, path string) (string, error) {
	top, below, _ := strings.Cut(filepath.Clean(strings.TrimSpace(path)), "/")
	if top != messages.SkillsDir {
		return files.read(path)
	}
	found := t.skills.Find(t.settings())
	name, file, _ := strings.Cut(below, "/")
	if skill, known := found.Named(name); known {
		return workspace(skill.Dir).read(cmp.Or(file, "."))
	}
	if name != "" || len(found.Skills) == 0 {
		return files.read(path)
	}
	var lines []string
	for _, skill := range found.Skills {
		lines = append(lines, skill.Name+"/: "+skill.Description)
	}
	return strings.Join(lines, "\n"), nil
}

// wouldChangeSkill reports whether name is in a folder of skills, which the config may list inside the workspace too.
func (t *Toolbox) wouldChangeSkill(root *os.Root, name string) bool {
	return wouldChange(root, name, messages.SkillsDir) || slices.ContainsFunc(t.settings().SkillFolders, func(folder string) bool {
		inside, err := filepath.Rel(root.Name(), folder)
		return err == nil && (inside == "." || strings.HasPrefix(name, inside+"/") || wouldChange(root, name, inside))
	})
}
