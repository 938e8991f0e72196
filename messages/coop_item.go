package messages

import "time"

// Limits on a Coop item.
const (
	MaxTitleRunes = 500
	MaxItemNeeds  = 100
)

// ItemID names a Coop item.
type ItemID string

// Page is the path of the item's page.
func (id ItemID) Page() string { return "/coop/items/" + string(id) }

// Source is the source of the item's lines in Master Chief.
func (id ItemID) Source() Source { return Source("coop:" + id) }

// ItemKind says what closing an item takes.
type ItemKind string

// The kinds of item. Closing a todo also takes an answer to every reply.
const (
	ItemTask ItemKind = "task"
	ItemTodo ItemKind = "todo"
)

// ItemState is where an item is in its life.
type ItemState string

// The states of an item.
const (
	ItemOpen      ItemState = "open"
	ItemHeld      ItemState = "held"
	ItemDone      ItemState = "done"
	ItemClosed    ItemState = "closed"
	ItemAbandoned ItemState = "abandoned"
)

// Ended reports whether the state is final.
func (s ItemState) Ended() bool { return s != ItemOpen && s != ItemHeld }

// Hindrance is why an open item cannot be taken.
type Hindrance string

// The hindrances.
const (
	// AwaitsNeeds means that something the item needs has not ended yet.
	AwaitsNeeds Hindrance = "needs"
	// Stranded means that something the item needs ended other than done.
	Stranded Hindrance = "stranded"
	// AwaitsOwner means that the item was released too often.
	AwaitsOwner Hindrance = "owner"
)

// Item is a piece of work in the ledger.
type Item struct {
	ID        ItemID    `json:"id"`
	Kind      ItemKind  `json:"kind"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	State     ItemState `json:"state"`
	Revision  int       `json:"revision" doc:"Rises with each edit of the title or body"`
	Needs     []ItemID  `json:"needs,omitempty"`
	Hindrance Hindrance `json:"hindrance,omitempty" doc:"Why an open item is not ready: needs, stranded or owner"`
	Priority  Priority  `json:"priority,omitempty" doc:"urgent, high, normal or low"`
	RequestID string    `json:"request_id,omitempty" doc:"The id that it was added with"`

	Project      ProjectName    `json:"project,omitempty"`
	Verification VerificationID `json:"verification_id,omitempty" doc:"The newest one"`
	FailedChecks int            `json:"failed_checks,omitempty" doc:"Verifications that did not pass since the owner last acted on the item"`

	// A held item has a binding or a take, never both.
	BindingID  BindingID `json:"binding_id,omitempty"`
	Take       *Take     `json:"take,omitempty"`
	Generation int       `json:"generation,omitempty" doc:"That of the newest hold"`
	Releases   int       `json:"releases,omitempty" doc:"Releases since the owner last acted on the item"`

	Moves   int `json:"moves,omitempty" doc:"Counts reports, replies and the owner's moves"`
	Repeats int `json:"repeats,omitempty" doc:"Counts the blocked and final reports that only said the last one again"`
	// Told is the [Reviewed.Matter] that the owner was last told of. Their next reply, edit or decision clears it.
	Told string `json:"told,omitempty"`

	CreatedBy Sender    `json:"created_by,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// Ready reports whether a worker may take the item now.
func (i Item) Ready() bool { return i.State == ItemOpen && i.Hindrance == "" }

// Take is a legacy take: a hold with no binding.
type Take struct {
	Worker   Sender `json:"worker"`
	Session  string `json:"session,omitempty"`
	Revision int    `json:"revision"`
}

// Dependency is one entry of an item's needs, filed under what is needed.
type Dependency struct {
	Needed ItemID `json:"needed"`
	By     ItemID `json:"by"`
}

// SourceID names a reply or a worker's report: what evidence may quote.
type SourceID string

// ItemReply is something that the owner or a worker wrote on an item.
type ItemReply struct {
	ID     SourceID  `json:"id"`
	Item   ItemID    `json:"item_id,omitempty"`
	Author Sender    `json:"author"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
}

// WorkReportKind is what a worker says of its work.
type WorkReportKind string

// The kinds of report.
const (
	WorkProgress WorkReportKind = "progress"
	WorkBlocked  WorkReportKind = "blocked"
	WorkFinal    WorkReportKind = "final"
)

// WorkReport is what a worker reports about an item that it holds.
type WorkReport struct {
	ID         SourceID       `json:"id"`
	Item       ItemID         `json:"item_id,omitempty"`
	Worker     Sender         `json:"worker"`
	Binding    BindingID      `json:"binding_id"`
	Generation int            `json:"generation"`
	Revision   int            `json:"revision" doc:"The revision that the worker had accepted"`
	Kind       WorkReportKind `json:"kind"`
	Text       string         `json:"text"`
	Commit     CommitID       `json:"commit,omitempty"`
	At         time.Time      `json:"at"`
}

// EventID names an event of the ledger.
type EventID string

// Deed is the kind of a [CoopEvent]: an [Action], or one of those below.
type Deed string

// The kinds of event that are not decisions.
const (
	DeedAdd    Deed = "add"
	DeedEdit   Deed = "edit"
	DeedReply  Deed = "reply"
	DeedTake   Deed = "take"
	DeedClaim  Deed = "claim"
	DeedAccept Deed = "accept"
	DeedReport Deed = "report"
	DeedExpire Deed = "expire"
	DeedEnroll Deed = "enroll"
	DeedBind   Deed = "bind"
	DeedUnbind Deed = "unbind"

	DeedVerify       Deed = "verify"
	DeedAcceptChange Deed = "accept_change"
	DeedOverride     Deed = "override"
	DeedLand         Deed = "land"
)

// CoopEvent says who did what and why. One about the role or an enrollment has no item.
type CoopEvent struct {
	ID       EventID   `json:"id,omitempty"`
	Item     ItemID    `json:"item_id,omitempty"`
	Actor    Sender    `json:"actor"`
	Action   Deed      `json:"action"`
	Reason   string    `json:"reason,omitempty"`
	Session  string    `json:"session,omitempty"`
	Review   ReviewID  `json:"run_id,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	At       time.Time `json:"at"`
}

// ItemDetail is an item as the API and a review show it. Its lists are oldest first.
type ItemDetail struct {
	Item
	Binding       *Binding       `json:"binding"`
	Session       string         `json:"session,omitempty" doc:"The session that holds it"`
	WaitsFor      UnmetNeeds     `json:"waits_for,omitempty" doc:"What an open item needs that is not done"`
	Envelope      *Envelope      `json:"envelope,omitempty" doc:"The newest one sent under the binding"`
	Obligation    *Obligation    `json:"obligation,omitempty"`
	Replies       []ItemReply    `json:"replies"`
	Reports       []WorkReport   `json:"reports"`
	Events        []CoopEvent    `json:"events"`
	Verifications []Verification `json:"verifications,omitempty"`
	Abridged      bool           `json:"abridged,omitempty" doc:"Older replies, reports or events were left out"`
}

// NewItem is an item as its author writes it. The kind defaults to a task.
type NewItem struct {
	Title string   `json:"title"`
	Body  string   `json:"body,omitempty"`
	Kind  ItemKind `json:"kind,omitempty" doc:"task or todo"`
	Needs []ItemID `json:"needs,omitempty" doc:"Items that must be done first"`

	ID       string   `json:"id,omitempty" doc:"Any name of your own for this request. Sent again, it returns the same item and adds none"`
	Priority Priority `json:"priority,omitempty" doc:"urgent, high, normal or low"`

	Project ProjectName `json:"project,omitempty" doc:"One of coop.projects. The work is then checked, and landed on its branch"`
}

// AddItem asks the [Ledger] for a new item.
type AddItem struct {
	Reply[Item]
	By   Sender
	Item NewItem
}

// ItemPatch changes the fields that it sets.
type ItemPatch struct {
	Title *string   `json:"title,omitempty"`
	Body  *string   `json:"body,omitempty"`
	Kind  *ItemKind `json:"kind,omitempty"`
	Needs *[]ItemID `json:"needs,omitempty"`

	Priority *Priority `json:"priority,omitempty" doc:"urgent, high, normal or low"`
	Revision *int      `json:"revision,omitempty" doc:"The revision that you saw. If the item has another, that is a conflict"`

	Project *ProjectName `json:"project,omitempty" doc:"Empty means none"`
}

// EditItem asks the [Ledger] to change an item for the owner.
type EditItem struct {
	Reply[Item]
	ID    ItemID
	Patch ItemPatch
}

// ReplyToItem asks the [Ledger] to add a reply.
type ReplyToItem struct {
	Reply[ItemReply]
	By   Sender
	Item ItemID
	Text string
}
