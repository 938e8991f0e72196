package doctor

import (
	"fmt"

	"github.com/pippa-runtime/pippa/internal/outbound/skills"
	"github.com/pippa-runtime/pippa/messages"
)

const topicSkill Topic = "skill"

func (e *exam) skills() {
	found := new(skills.Finder).Find(e.Settings)
	var findings []Finding
	for _, record := range e.jobRecords() {
		for _, fault := range missingSkills(record.Job, found) {
			findings = append(findings, Finding{Problem, topicSkill, fault.Message, fault.Remedy})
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

func missingSkills(job messages.Job, found skills.Found) (faults []fault) {
	for _, name := range job.Skills {
		if _, usable := found.Named(name); !usable && !job.Paused {
			faults = append(faults, fault{
				fmt.Sprintf("the job %s fails, because its skill %s is missing or broken", job.ID, name),
				fmt.Sprintf("put it in the workspace as skills/%s/SKILL.md, or take it out of the job's skills", name),
			})
		}
	}
	return faults
}
