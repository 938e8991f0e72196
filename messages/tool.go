package messages

import (
	"encoding/json"
	"time"
)

// The built-in tools.
const (
	ToolRead     = "read"
	ToolSearch   = "search"
	ToolStatus   = "status"
	ToolWrite    = "write"
	ToolRemember = "remember"
	ToolSchedule = "schedule"
	ToolCoop     = "coop"
	ToolShell    = "shell"
	ToolFetch    = "fetch"
)

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	// Server is the MCP server that offers the tool; empty for a built-in one.
	Server string `json:"-"`
	// Destructive is the server's word that the tool may delete or overwrite.
	Destructive bool `json:"-"`
}

// ToolCall is a model's request to use a tool. Arguments is what it wrote, valid or not.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// ToolRequest is a call that passed the fence and needs the world: read,
// search, write, remember, fetch, shell or an MCP tool.
type ToolRequest struct {
	Call         ToolCall
	Turn         TurnID
	Conversation ConversationID
	// Room is how many bytes of a result the model's window takes whole.
	Room int
	// OnlyAllowedHosts marks a fetch that passed only for its host, and so may not be redirected to one outside fetch.allow.
	OnlyAllowedHosts bool
}

// ToolResult is what the model is told.
type ToolResult struct {
	Text   string
	Failed bool
}

// Briefing is the standing context of a model's request: the persona and memory files, the skills, and the MCP servers' tools.
type Briefing struct {
	Persona  string
	Memory   string
	Skills   []Skill
	MCPTools []ToolSpec
	// Starting names the MCP servers whose first attempt to connect is under way, so that their tools are not known yet.
	Starting []string
}

// Approval is a tool call that waits for the owner. It lasts only as long as its turn.
type Approval struct {
	ID           AttentionID    `json:"id"`
	Conversation ConversationID `json:"conversation"`
	Turn         TurnID         `json:"turn_id"`
	Tool         string         `json:"tool"`
	// Arguments is the exact call, as canonical JSON.
	Arguments string    `json:"arguments"`
	At        time.Time `json:"at"`
}

// Need presents the approval as an entry of "Needs you".
func (a Approval) Need() Need {
	return Need{Approval: &a, Attention: Attention{
		ID: a.ID, State: AttentionOpen, Source: "engine:approval", Name: a.Tool, Status: ApprovalRequired,
		Summary: a.Arguments, Count: 1, Link: a.Conversation.Page(), CreatedAt: a.At, UpdatedAt: a.At,
	}}
}

// Consent is what the owner said of a call that needed their approval.
type Consent string

// The kinds of consent.
const (
	ConsentOnce   Consent = "once"
	ConsentAlways Consent = "always"
	// ConsentEarlier is a [Grant] that was there before the call.
	ConsentEarlier  Consent = "earlier"
	ConsentDeclined Consent = "declined"
)

// GrantID names a lasting approval. It is derived from the exact call.
type GrantID string

// Grant is a lasting approval of one exact call.
type Grant struct {
	ID        GrantID   `json:"id"`
	Tool      string    `json:"tool"`
	Arguments string    `json:"arguments"`
	At        time.Time `json:"at"`
}

// Approve asks [Conversations] to let a waiting call run. [Acknowledge] declines it.
type Approve struct {
	Reply[Need]
	ID     AttentionID
	Always bool
}

// RevokeGrant asks [Conversations] to end a lasting approval.
type RevokeGrant struct {
	Reply[Grant]
	ID GrantID
}
