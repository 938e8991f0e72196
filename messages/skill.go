package messages

// SkillsDir is the workspace's folder of skills. The read tool finds every skill under it, wherever its folder is.
const SkillsDir = "skills"

// FailSkill is a job that names a skill which is missing or broken.
const FailSkill FailureKind = "skill"

// Skill is a folder of instructions in the Agent Skills format.
type Skill struct {
	Name        string
	Description string
	// Instructions is its SKILL.md after the front matter.
	Instructions string
}
