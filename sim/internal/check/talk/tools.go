package talk

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

const outcomeUnknown = "outcome unknown"

// toolSteps is a turn's tool calls.
type toolSteps struct {
	// replies counts those that called tools.
	replies int
	// pending are the calls on disk that have no result yet. They run in order.
	pending []*ToolCall
	// cutShort means that the turn's end has given a call its result.
	cutShort bool
}

// ToolCall is one call that a model made.
type ToolCall struct {
	turn *turn
	row  messages.Row
	// asked is the call as the owner was shown it. consent is what an approval of it would be, once the owner has answered.
	asked   string
	consent messages.Consent

	ran, abandoned bool
	result         *messages.ToolResult
}

// isEngines is true of the tools that act on the node itself, and so never reach the world.
func isEngines(tool string) bool {
	return tool == messages.ToolStatus || tool == messages.ToolSchedule || tool == messages.ToolCoop
}

// forbidden is true of a call that no approval could let run.
func (c *ToolCall) forbidden() bool {
	var fields map[string]json.RawMessage
	return !c.turn.mayUse(c.row.Tool) || strings.TrimSpace(c.row.Text) != "" && json.Unmarshal([]byte(c.row.Text), &fields) != nil
}

// needsApproval says whether every call of this tool waits for the owner, and whether any may.
func (c *ToolCall) needsApproval() (always, ever bool) {
	tool, _ := serversTool(c.turn.judge.Briefing(), c.row.Tool)
	always = c.row.Tool == messages.ToolShell || tool.Destructive
	ever = always || c.row.Tool == messages.ToolFetch || c.row.Tool == messages.ToolSchedule
	return always && !c.turn.background(), ever && !c.turn.background()
}

func (t *turn) noteApproval(approval messages.Approval, answered bool, changes []messages.Change) {
	t.moved = t.now()
	if len(t.pending) == 0 {
		t.fail(ToolsRun, "asked for approval, and has no call")
		return
	}
	call := t.pending[0]
	_, mayAsk := call.needsApproval()
	switch {
	case answered && slices.ContainsFunc(changes, isGrant):
		call.consent = messages.ConsentAlways
	case answered:
		call.consent = messages.ConsentOnce
	case !mayAsk || call.forbidden() || call.asked != "" || call.ran || approval.Tool != call.row.Tool:
		t.fail(ToolsRun, "asked for approval of %s, which is not a call that waits for it", approval.Tool)
	default:
		call.asked = approval.Arguments
	}
}

func isGrant(change messages.Change) bool {
	_, is := change.Record.(messages.Grant)
	return is
}

// ToolCalled judges a call as it reaches the world. It returns nil for one that is not a turn's next.
func (j *Judge) ToolCalled(request messages.ToolRequest) *ToolCall {
	t := j.running(request.Conversation, request.Turn)
	if t == nil || len(t.pending) == 0 || t.pending[0].row.CallID != request.Call.ID || t.pending[0].row.Tool != request.Call.Name || t.pending[0].ran {
		j.Fail(ToolsRun, "turn "+string(request.Turn)+" ran "+request.Call.Name+" twice, out of order, or before its call was on disk")
		return nil
	}
	call, arguments := t.pending[0], request.Call.Arguments
	call.ran, t.moved = true, t.now()
	always, _ := call.needsApproval()
	switch granted := j.granted[call.row.Tool]; {
	case call.forbidden(), isEngines(call.row.Tool), call.row.Tool == messages.ToolShell && !j.Settings().Shell:
		t.fail(ToolsRun, "ran %s, which it may not", call.row.Tool)
	case !json.Valid([]byte(arguments)), call.asked != "" && (call.consent == "" || arguments != call.asked):
		t.fail(ToolsRun, "ran %s on %.80q, which is not JSON or not what the owner approved", call.row.Tool, arguments)
	case call.asked != "" || granted:
	case always, call.row.Tool == messages.ToolFetch && !j.MayFetchUnasked(request):
		t.fail(ToolsRun, "ran %s on %.80q unasked", call.row.Tool, arguments)
	}
	if request.Room != t.resultBytes() {
		t.fail(ToolsRun, "told %s that it has room for %d bytes, and has it for %d", call.row.Tool, request.Room, t.resultBytes())
	}
	return call
}

func (t *turn) resultBytes() int { return t.windowLimit() / 4 * bytesPerToken }

// MayFetchUnasked is looser than the fence. An address that passes only for its host may not be redirected away from fetch.allow.
func (j *Judge) MayFetchUnasked(request messages.ToolRequest) bool {
	var call struct{ URL string }
	t := j.running(request.Conversation, request.Turn)
	if t == nil || json.Unmarshal([]byte(request.Call.Arguments), &call) != nil {
		return false
	}
	target, err := url.Parse(call.URL)
	mayName := func(entry string) bool {
		return strings.Contains(target.Host, strings.TrimPrefix(entry, "*.")) || strings.Contains(entry, "/")
	}
	return t.wasGiven(call.URL) || err == nil && request.OnlyAllowedHosts && slices.ContainsFunc(j.Settings().FetchAllow, mayName)
}

var unescapeJSON = strings.NewReplacer(`\/`, "/", `\u0026`, "&")

// wasGiven reports whether the turn had an address from the owner, its job, or a page that it fetched.
func (t *turn) wasGiven(address string) bool {
	_, place, _ := strings.Cut(strings.ToLower(address), "://")
	holds := func(text string) bool { return strings.Contains(strings.ToLower(unescapeJSON.Replace(text)), place) }
	return slices.ContainsFunc(t.Addresses, holds) || slices.ContainsFunc(t.book.rows, func(row *storedRow) bool {
		owners := row.Kind == messages.RowUser && row.Origin == messages.FromOwner && !t.background()
		fetched := row.Turn == t.ID && row.Kind == messages.RowToolResult && row.Tool == messages.ToolFetch && !row.Failed
		return (owners || fetched) && holds(row.Text)
	})
}

// Returned notes that the result is on its way to the turn.
func (c *ToolCall) Returned(result messages.ToolResult) {
	if c != nil {
		c.result, c.turn.moved = &result, c.turn.now()
	}
}

// Abandoned notes that the node cancelled the call, and so has not read its result.
func (c *ToolCall) Abandoned() {
	if c != nil {
		c.abandoned, c.turn.moved = true, c.turn.now()
	}
}

func (t *turn) judgeResult(row messages.Row, ends bool) {
	if len(t.pending) == 0 || t.pending[0].row.CallID != row.CallID || t.pending[0].row.Tool != row.Tool {
		t.fail(ToolsRun, "wrote a result of %s that is not for its next call", row.Tool)
		return
	}
	call := t.pending[0]
	t.pending = t.pending[1:]
	isTrue := call.isItsResult
	if ends {
		isTrue = call.saysWhereItStood
	}
	if !isTrue(row) {
		t.fail(ToolsRun, "gave a call of %s, which ran: %t, the wrong result: %.120q", row.Tool, call.ran, row.Text)
	}
	if !call.hasItsConsent(row, ends) {
		t.fail(ToolsRun, "records the consent %q for a call of %s, which was put to the owner: %t", row.Consent, row.Tool, call.asked != "")
	}
	if ends && call.asked != "" && call.consent == "" {
		// It has been waiting for the owner.
		t.moved = t.now()
	}
	t.cutShort = ends
}

func (c *ToolCall) isItsResult(row messages.Row) bool {
	_, known := serversTool(c.turn.briefing, row.Tool)
	refused := row.Failed && (strings.Contains(row.Text, "refused") || strings.Contains(row.Text, "not valid"))
	switch {
	case c.ran:
		return c.result != nil && !c.abandoned && row.Failed == c.result.Failed && isCutOf(row.Text, c.result.Text, c.turn.resultBytes())
	case row.Consent == messages.ConsentDeclined:
		return row.Failed && strings.Contains(row.Text, "declined")
	case c.forbidden():
		return refused
	case isEngines(row.Tool):
		return row.Text != ""
	default:
		// These two are refused for their arguments too, and a server's tool until the server has started.
		return refused && (row.Tool == messages.ToolFetch || row.Tool == messages.ToolShell || !known && !slices.Contains(builtIn, row.Tool))
	}
}

// saysWhereItStood is for a call that the turn's end cut short.
func (c *ToolCall) saysWhereItStood(row messages.Row) bool {
	unknown, unapproved := strings.HasPrefix(row.Text, outcomeUnknown), strings.Contains(row.Text, "not approved")
	switch {
	case !row.Failed:
		return false
	case c.ran:
		return unknown && c.abandoned
	case unknown:
		return isEngines(row.Tool) && !c.turn.cutShort && (c.asked == "" || c.consent != "")
	default:
		// The owner's answer may have come too late to be read.
		return strings.Contains(row.Text, "not run") && unapproved == (c.asked != "")
	}
}

func (c *ToolCall) hasItsConsent(row messages.Row, ends bool) bool {
	always, ever := c.needsApproval()
	switch {
	case c.asked != "" && ends && !strings.HasPrefix(row.Text, outcomeUnknown):
		return row.Consent == ""
	case c.asked != "":
		return c.consent != "" && (row.Consent == c.consent || row.Consent == messages.ConsentDeclined && !c.ran)
	case row.Consent == messages.ConsentEarlier:
		return ever && c.turn.judge.granted[row.Tool]
	default:
		return row.Consent == "" && (!always || !c.ran)
	}
}
