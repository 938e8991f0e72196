package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	maxSkillListBytes = 8 << 10
	skillsPrompt      = "When a task fits one of these, first read skills/NAME/SKILL.md and follow it. Files that it names are beside it."
)

// skillSections gives a job the skills that it names in full. Any other turn of the owner's or a job's gets the list.
func (in Input) skillSections(budget int) (sections []string) {
	for _, skill := range in.Briefing.Skills {
		if slices.Contains(in.Turn.Skills, skill.Name) {
			sections = append(sections, fmt.Sprintf("# Skill to follow, from skills/%s/SKILL.md; files that it names are beside it\n%s",
				skill.Name, cut(skill.Instructions, budget/3/len(in.Turn.Skills))))
		}
	}
	if len(sections) > 0 || len(in.Briefing.Skills) == 0 || in.Turn.Origin == messages.FromAsk || in.Turn.Origin == messages.FromWake {
		return sections
	}
	return []string{"# Skills\n" + skillsPrompt + skillList(in.Briefing.Skills, min(budget/8*bytesPerToken, maxSkillListBytes))}
}

// skillList shortens every description before it leaves out any skill.
func skillList(skills []messages.Skill, room int) string {
	const shortest, noteBytes = 32, 64
	for keep := 1024; ; keep /= 2 {
		var list strings.Builder
		left := len(skills)
		for _, skill := range skills {
			line := fmt.Sprintf("\n- %s: %.*s", skill.Name, keep, skill.Description)
			if !strings.HasSuffix(line, skill.Description) {
				line += "…"
			}
			if list.Len()+len(line) > room-noteBytes {
				break
			}
			list.WriteString(line)
			left--
		}
		switch {
		case left == 0:
			return list.String()
		case keep <= shortest:
			return fmt.Sprintf("%s\nThere are %d more; read skills to list them all.", list.String(), left)
		}
	}
}

// MissingSkill returns a skill that the turn names and the briefing lacks.
func (in Input) MissingSkill() (string, bool) {
	for _, name := range in.Turn.Skills {
		if !slices.ContainsFunc(in.Briefing.Skills, func(skill messages.Skill) bool { return skill.Name == name }) {
			return name, true
		}
	}
	return "", false
}
