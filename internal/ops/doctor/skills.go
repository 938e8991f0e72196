package doctor

import (
	"fmt"

	"github.com/pippa-runtime/pippa/internal/outbound/skills"
)

const topicSkill Topic = "skill"

func (e *exam) skills() {
	found := new(skills.Finder).Find(e.Settings)
	var findings []Finding
	for _, record := range e.jobRecords() {
		for _, name := range record.Job.Skills {
			if _, usable := found.Named(name); !usable && !record.Job.Paused {
				findings = append(findings, Finding{
					Problem, topicSkill, fmt.Sprintf("the job %s fails, because its skill %s is missing or broken", record.Job.ID, name),
					fmt.Sprintf("put it in the workspace as skills/%s/SKILL.md, or take it out of the job's skills", name),
				})
			}
		}
	}
	for _, problem := range found.Problems {
		findings = append(findings, Finding{Warning, topicSkill, problem, "correct or remove it; the next turn reads it again"})
	}
	e.findings = append(e.findings, findings[:min(len(findings), maxListed)]...)
	if len(findings) > maxListed {
		e.add(Warning, topicSkill, fmt.Sprintf("and %d more findings on skills", len(findings)-maxListed), "mend those above to see them")
	}
	if len(found.Skills) > 0 {
		e.fine(topicSkill, "ready to use: %d", len(found.Skills))
	}
}
