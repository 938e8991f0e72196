package worker

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

const instructions = `You are a worker on Pippa's Coop ledger. Claim an item, show it, do the work, and report: progress as you go, ` +
	`then final with the commit and test results, or blocked with your question. You never close an item; a reviewer does, on your evidence. ` +
	`Look in the inbox between steps, and accept what is there. After a conflict, stop working on that item.`

type itemArguments struct {
	Item messages.ItemID `json:"item_id"`
}

type listArguments struct {
	State messages.ItemState `json:"state,omitempty" jsonschema:"open, held, done, closed or abandoned"`
	After messages.ItemID    `json:"after,omitempty" jsonschema:"the last id of the previous page"`
}

type replyArguments struct {
	itemArguments
	Text string `json:"text"`
}

type claimArguments struct {
	Item messages.ItemID `json:"item_id,omitempty" jsonschema:"leave it out for the oldest ready item"`
}

type inboxArguments struct {
	WaitSeconds int `json:"wait_seconds,omitempty" jsonschema:"how long to wait for a new envelope, at most 300"`
}

type acceptArguments struct {
	Binding    messages.BindingID `json:"binding_id"`
	Generation int                `json:"generation"`
	Revision   int                `json:"revision"`
}

type reportArguments struct {
	itemArguments
	messages.NewWorkReport
}

// MCPServer offers the session's calls as tools.
func (s Session) MCPServer(version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "pippa", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	offer(server, "list", "List up to 100 items, oldest first.", func(ctx context.Context, in listArguments) (client.List[messages.Item], error) {
		query := url.Values{"limit": {"100"}, "state": {string(in.State)}, "after": {string(in.After)}}
		return send[client.List[messages.Item]](ctx, s, http.MethodGet, "/v1/coop/items?"+query.Encode(), nil)
	})
	offer(server, "show", "Read an item with its replies and reports.", func(ctx context.Context, in itemArguments) (messages.ItemDetail, error) {
		return s.Item(ctx, in.Item)
	})
	offer(server, "add", "Add an item. Its kind is task or todo.", s.Add)
	offer(server, "reply", "Write a reply on an item.", func(ctx context.Context, in replyArguments) (messages.ItemReply, error) {
		return s.Reply(ctx, in.Item, in.Text)
	})
	offer(server, "enroll", "Let this session be given work. claim and inbox do this too.", func(ctx context.Context, _ struct{}) (messages.Enrollment, error) {
		return s.Enroll(ctx)
	})
	offer(server, "claim", "Take an item. Reports need the binding's id and generation.", func(ctx context.Context, in claimArguments) (messages.Binding, error) {
		return s.Claim(ctx, in.Item)
	})
	offer(server, "inbox", "Fetch work and new revisions sent to this session.", func(ctx context.Context, in inboxArguments) (client.List[messages.Envelope], error) {
		return s.Inbox(ctx, time.Duration(in.WaitSeconds)*time.Second, false)
	})
	offer(server, "accept", "Accept an envelope's revision of an item.", func(ctx context.Context, in acceptArguments) (messages.Binding, error) {
		return s.Accept(ctx, in.Binding, in.Generation, in.Revision)
	})
	offer(server, "report", "Report on an item that you hold. Its kind is progress, blocked or final.", func(ctx context.Context, in reportArguments) (messages.WorkReport, error) {
		return s.Report(ctx, in.Item, in.NewWorkReport)
	})
	return server
}

// offer declares no output schema, which would cost an agent more tokens than the answers do.
func offer[In, Out any](server *mcp.Server, name, description string, call func(context.Context, In) (Out, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			out, err := call(ctx, in)
			return nil, out, err
		})
}
