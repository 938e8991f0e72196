package worker

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/messages"
)

const instructions = `You are a worker on Pippa's Coop ledger. Claim an item, do its task, and report: progress as you go, ` +
	`then final with the commit and test results, or blocked with your question. You never close an item; a reviewer does, on your evidence. ` +
	`Look in the inbox between steps, and accept what is there: it may be an edit, a reply from the owner, or work sent back, and needs a new final report. After a conflict, stop working on that item.`

type itemArguments struct {
	Item messages.ItemID `json:"item_id"`
}

type listArguments struct {
	State  messages.ItemState `json:"state,omitempty" jsonschema:"open, held, done, closed or abandoned"`
	After  messages.ItemID    `json:"after,omitempty" jsonschema:"the last id of the previous page, which had the same state"`
	Search string             `json:"search,omitempty" jsonschema:"words that must all be in the title or body"`
}

type replyArguments struct {
	itemArguments
	Text string `json:"text"`
}

type claimArguments struct {
	Item messages.ItemID `json:"item_id,omitempty" jsonschema:"leave it out for work that was sent back to you, or else the next ready item"`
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
	offer(server, "list", "List up to 100 items: the open first, by priority, then the held, then those that have ended.", s.list)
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
	var claimed atomic.Bool
	offer(server, "claim", "Take an item and get its task. Reports need the binding's id and generation.", func(ctx context.Context, in claimArguments) (heldTask, error) {
		if again := claimed.Swap(true); in.Item == "" {
			return s.withTask(ctx)(s.resumeOrClaim(ctx, again))
		}
		return s.withTask(ctx)(s.Claim(ctx, in.Item))
	})
	offer(server, "inbox", "Fetch work and new revisions sent to this session.", func(ctx context.Context, in inboxArguments) (client.List[messages.Envelope], error) {
		return s.Inbox(ctx, time.Duration(in.WaitSeconds)*time.Second, false)
	})
	offer(server, "accept", "Accept an envelope's revision of an item, and get its task.", func(ctx context.Context, in acceptArguments) (heldTask, error) {
		return s.withTask(ctx)(s.Accept(ctx, in.Binding, in.Generation, in.Revision))
	})
	offer(server, "report", "Report on an item that you hold. Its kind is progress, blocked or final.", func(ctx context.Context, in reportArguments) (messages.WorkReport, error) {
		return s.Report(ctx, in.Item, in.NewWorkReport)
	})
	return server
}

// resumeOrClaim puts what the session holds before new work. An agent that claims again knows of its unfinished items, and needs only the news.
func (s Session) resumeOrClaim(ctx context.Context, again bool) (messages.Binding, error) {
	held, err := s.Held(ctx)
	if err != nil {
		return messages.Binding{}, err
	}
	for _, item := range held {
		if needsRun(item) && (!again || hasNews(item)) {
			return s.Claim(ctx, item.ID)
		}
	}
	return s.Claim(ctx, "")
}

const maxListed = 100

// list puts what an agent can take first, however long the ledger's history is.
func (s Session) list(ctx context.Context, in listArguments) (client.List[messages.Item], error) {
	states := []messages.ItemState{messages.ItemOpen, messages.ItemHeld, messages.ItemDone, messages.ItemClosed, messages.ItemAbandoned}
	paged := in.State != "" || in.After != ""
	if paged {
		states = []messages.ItemState{in.State}
	}
	all := client.List[messages.Item]{Items: []messages.Item{}}
	for _, state := range states {
		query := url.Values{"limit": {strconv.Itoa(maxListed)}, "state": {string(state)}, "after": {string(in.After)}, "search": {in.Search}}
		page, err := send[client.List[messages.Item]](ctx, s, http.MethodGet, "/v1/coop/items?"+query.Encode(), nil)
		if err != nil {
			return all, err
		}
		if state == messages.ItemOpen && !paged {
			slices.SortStableFunc(page.Items, func(a, b messages.Item) int { return cmp.Compare(a.Priority.Rank(), b.Priority.Rank()) })
		}
		all.Items = append(all.Items, page.Items...)
		if page.More || len(all.Items) > maxListed {
			all.Items, all.More = all.Items[:min(len(all.Items), maxListed)], true
			break
		}
	}
	return all, nil
}

// heldTask is a binding with all that the agent needs to start.
type heldTask struct {
	messages.Binding
	Task string `json:"task"`
}

func (s Session) withTask(ctx context.Context) func(messages.Binding, error) (heldTask, error) {
	return func(binding messages.Binding, err error) (heldTask, error) {
		if err != nil {
			return heldTask{}, err
		}
		item, err := s.Item(ctx, binding.Item)
		task := taskOf(item)
		if at := binding.Checkout; at != nil {
			task += "\n## Where to work\n\nIn " + at.Repo + ", make a git worktree with the branch " + at.Branch + " from " + at.Base +
				", unless it has one. Name its directory " + at.WorktreeName() + ", so that it is removed afterwards. Commit there, and give the commit's full name as commit in your final report.\n"
		}
		return heldTask{binding, task}, err
	}
}

// offer declares no output schema, which would cost an agent more tokens than the answers do.
func offer[In, Out any](server *mcp.Server, name, description string, call func(context.Context, In) (Out, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			out, err := call(ctx, in)
			return nil, out, err
		})
}
