package check

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// PartialText marks what the fake model says before its reply is cut, so that it can be followed.
const PartialText = "and then the reply broke o"

// bytesPerToken is generous: a request that is too long by this count is too long by any.
const bytesPerToken = 6

func holdsPartialText(text string) bool { return strings.Contains(text, PartialText) }

type calls struct {
	approvals map[messages.AttentionID]messages.Approval
	// approved holds the shell commands and addresses that the owner allowed: how often, or for good.
	approved map[string]int
	granted  map[string]bool
	usage    map[messages.Day]map[string]int
	// ceilings is the highest budget that any of a day's calls was made under.
	ceilings map[messages.Day]int
}

func newCalls() calls {
	return calls{
		approvals: map[messages.AttentionID]messages.Approval{},
		approved:  map[string]int{}, granted: map[string]bool{}, usage: map[messages.Day]map[string]int{},
		ceilings: map[messages.Day]int{},
	}
}

// ModelCalled checks a request as it leaves the node.
func (c *Checker) ModelCalled(request messages.ModelRequest, promptTokens int) {
	caller := c.turns[request.Turn]
	switch {
	case caller == nil || caller.life == 0:
		c.Fail(NoIdleModelCall, "%s called the model outside any turn that has started", request.Conversation)
		return
	case caller.life != c.lives:
		c.Fail(TurnRunsOnce, "turn %s started before a restart, and called the model after it", caller.ID)
	}
	if problem := malformed(request); problem != "" {
		c.Fail(WellFormedRequests, "a request of turn %s %s", caller.ID, problem)
	}
	for _, tool := range request.Tools {
		if !c.mayUse(caller, tool.Name) {
			c.Fail(ToolsFenced, "the %s turn %s was offered %q", caller.Origin, caller.ID, tool.Name)
		}
	}
	c.checkCost(caller, request, promptTokens)
	if request.Purpose == messages.ForReceipt {
		c.checkSecondAsk(caller, request)
	}
	if run := c.runs[caller.Run]; run != nil && caller.Origin == messages.FromJob && request.Purpose == messages.ForAnswer {
		if asked := strings.Contains(request.System, receiptMarker); asked != run.owesReceipt() {
			c.Fail(WellFormedRequests, "%s owes a receipt: %t, and was asked for one: %t", run.ID, !asked, asked)
		}
	}
}

func malformed(request messages.ModelRequest) string {
	if strings.TrimSpace(request.System) == "" {
		return "has no system message"
	}
	size, last := len(request.System), messages.SpeakerAssistant
	var owed []messages.ToolCall
	for i, message := range request.Messages {
		size += len(message.Text)
		if problem := misplaced(message, last, owed); problem != "" {
			return fmt.Sprintf("has %s at message %d", problem, i+1)
		}
		last = message.Speaker
		if last == messages.SpeakerTool {
			owed = owed[1:]
		} else {
			owed = message.Calls
		}
	}
	switch {
	case last == messages.SpeakerAssistant || len(owed) > 0:
		return "does not end with something to answer"
	case size/bytesPerToken > request.Model.ContextTokens:
		return fmt.Sprintf("has %d bytes, for a window of %d tokens", size, request.Model.ContextTokens)
	default:
		return ""
	}
}

func misplaced(message messages.ModelMessage, last messages.Speaker, owed []messages.ToolCall) string {
	switch isResult := message.Speaker == messages.SpeakerTool; {
	case strings.TrimSpace(message.Text) == "" && len(message.Calls) == 0:
		return "an empty message"
	case isResult && (len(owed) == 0 || owed[0].ID != message.CallID):
		return "a tool result away from its call"
	case !isResult && len(owed) > 0:
		return "a tool call with no result"
	case !isResult && message.Speaker == last:
		return "two neighbours with one role"
	case message.Speaker == messages.SpeakerAssistant && holdsPartialText(message.Text):
		return "a failed reply as something the model said"
	default:
		return ""
	}
}

func (c *Checker) mayUse(user *turn, tool string) bool {
	var listed []string
	if run := c.runs[user.Run]; run != nil {
		listed = run.job.Tools
	}
	return c.Talk.MayUse(user.Origin, listed, tool)
}

// Approved notes that the owner is about to allow a call that waits.
func (c *Checker) Approved(id messages.AttentionID, always bool) {
	target := targetOf(c.approvals[id].Arguments)
	c.approved[target]++
	c.granted[target] = c.granted[target] || always
}

// targetOf is a shell call's command, or a fetch call's address.
func targetOf(arguments string) string {
	var call struct {
		Command string `json:"command"`
		URL     string `json:"url"`
	}
	if json.Unmarshal([]byte(arguments), &call) != nil {
		return arguments
	}
	return call.Command + call.URL
}

// ToolCalled checks a tool call as it reaches the world.
func (c *Checker) ToolCalled(request messages.ToolRequest) {
	caller, call := c.turns[request.Turn], request.Call
	if caller == nil || caller.toolCalls[call.ID] == "" {
		c.Fail(ToolRunsOnce, "%q ran for turn %s before its call was on disk", call.Name, request.Turn)
		return
	}
	if !c.mayUse(caller, call.Name) {
		c.Fail(ToolsFenced, "the %s turn %s ran %q", caller.Origin, caller.ID, call.Name)
	}
	target := targetOf(call.Arguments)
	needsApproval := call.Name == messages.ToolShell || call.Name == messages.ToolFetch && !c.Talk.MayFetchUnasked(request)
	if needsApproval && (!c.granted[target] || caller.Origin != messages.FromOwner) {
		c.approved[target]--
		if c.approved[target] < 0 || caller.Origin != messages.FromOwner {
			c.Fail(ToolsFenced, "turn %s ran %s on %q, which the owner did not approve", caller.ID, call.Name, target)
		}
	}
}
