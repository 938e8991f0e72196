package talk

import (
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// builtIn lists the node's own tools in the order that they are offered.
var builtIn = []string{
	messages.ToolRead, messages.ToolSearch, messages.ToolStatus, messages.ToolWrite, messages.ToolRemember,
	messages.ToolSchedule, messages.ToolCoop, messages.ToolFetch, messages.ToolShell,
}

// largestBuiltIn is more tokens than any of them takes.
const largestBuiltIn = 700

// MayUse says whether a turn has a tool, given those that its job lists. It does not know whether the config has shell on.
func (j *Judge) MayUse(origin messages.Origin, listed []string, name string) bool {
	lists := func(name string) bool {
		return origin == messages.FromJob && slices.ContainsFunc(listed, func(entry string) bool { return strings.EqualFold(entry, name) })
	}
	owner := origin == messages.FromOwner
	switch name {
	case messages.ToolRead, messages.ToolSearch, messages.ToolStatus:
		return origin != messages.FromAsk
	case messages.ToolWrite, messages.ToolRemember, messages.ToolFetch:
		return owner || lists(name)
	case messages.ToolSchedule, messages.ToolCoop, messages.ToolShell:
		return owner
	}
	tool, offered := serversTool(j.Briefing(), name)
	return offered && (owner || lists(name) || lists(tool.Server) && !tool.Destructive)
}

func serversTool(briefing messages.Briefing, name string) (messages.ToolSpec, bool) {
	at := slices.IndexFunc(briefing.MCPTools, func(tool messages.ToolSpec) bool { return tool.Name == name })
	if at < 0 {
		return messages.ToolSpec{}, false
	}
	return briefing.MCPTools[at], true
}

func (t *turn) mayUse(name string) bool { return t.judge.MayUse(t.Origin, t.Tools, name) }

// judgeOffer wants each tool that the turn has, until they would take four fifths of the window.
func (t *turn) judgeOffer(request messages.ModelRequest) {
	least, most := frameTokens(request)
	offered := func(name string) bool {
		return slices.ContainsFunc(request.Tools, func(tool messages.ToolSpec) bool { return tool.Name == name })
	}
	limit := t.promptLimit() - max(t.promptLimit()/5, leastRoom/2)
	if len(request.Tools) > 0 && least > limit || offered(messages.ToolShell) && !t.settings.Shell {
		t.fail(Briefed, "was offered shell against the config, or tools that take %d of its %d tokens", least, t.promptLimit())
	}
	lacks := func(name string, size int) bool {
		if offered(name) || !t.mayUse(name) || name == messages.ToolShell && !t.settings.Shell {
			return false
		}
		t.toolsLeftOut = true
		if most+size <= limit {
			t.fail(Briefed, "was not offered %s, and had room for it", name)
		}
		return true
	}
	// Tools are left out from the end, so only the first that is missing must have lacked room.
	if slices.ContainsFunc(builtIn, func(name string) bool { return lacks(name, largestBuiltIn) }) || len(t.briefing.Starting) > 0 {
		return
	}
	for _, tool := range t.briefing.MCPTools {
		if lacks(tool.Name, (len(tool.Name)+len(tool.Description)+len(tool.Parameters))/bytesPerToken+24) {
			return
		}
	}
}

// judgeSystem wants in the system message all that the turn should know, and nothing that it should not.
func (t *turn) judgeSystem(system string) {
	limit := t.promptLimit() * bytesPerToken
	tells := func(what, text string, wanted bool, room int) {
		mark := text
		if len(text) > room-bytesPerToken || !wanted {
			mark = head(text)
		}
		if text != "" && strings.Contains(system, mark) != wanted {
			t.fail(Briefed, "should be told %s: %t, and was told it: %t", what, wanted, !wanted)
		}
	}
	ofOwner := t.Origin != messages.FromAsk
	tells("the owner's name", t.settings.Owner, true, limit)
	if zone := t.settings.Zone.String(); zone != "Local" {
		tells("the zone", zone, true, limit)
	}
	tells("the persona", t.briefing.Persona, ofOwner, limit/8)
	tells("the memory", t.briefing.Memory, ofOwner, limit/6)
	tells("its role", "you are the Coop chief", t.Conversation == messages.CoopChief, limit)
	tells("that it runs a job", "a scheduled job", t.Origin == messages.FromJob, limit)
	tells("of a summary", "# Summary", t.book.summary.Text != "", limit)
	tells("the summary", escaped(head(t.book.summary.Text)), true, limit)

	listed := len(t.Skills) == 0 && (t.Origin == messages.FromOwner || t.Origin == messages.FromJob)
	tells("of skills", "# Skills\n", listed && len(t.briefing.Skills) > 0, limit)
	for _, skill := range t.briefing.Skills {
		tells("the instructions of "+skill.Name, skill.Instructions, slices.Contains(t.Skills, skill.Name), limit/3/max(len(t.Skills), 1))
		if listed && !strings.Contains(system, "read skills to list them all") {
			tells("the description of "+skill.Name, "- "+skill.Name+": "+head(skill.Description), true, limit)
		}
	}
}

func (t *turn) lacksSkill() bool {
	return slices.ContainsFunc(t.Skills, func(name string) bool {
		return !slices.ContainsFunc(t.briefing.Skills, func(skill messages.Skill) bool { return skill.Name == name })
	})
}
