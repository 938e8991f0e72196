package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// agent does an item at once, unless its title says otherwise. While it waits it prints,
// so that it ends when its worker is killed.
const agent = `item=$(cat)
case "$PIPPA_TITLE/$PIPPA_GENERATION/$PIPPA_REVISION" in
Fatal/1/*|Edited/*/1) while echo waiting; do sleep 0.1; done ;;
Blocked/*) echo "$item" | grep -q example.net || { echo "Which domain?"; exit 1; } ;;
esac
echo "Finished revision $PIPPA_REVISION. The tests pass."`

// reviewer plays a sensible Coop chief. It releases only the work of the worker that is dead.
func reviewer(dead *atomic.Value) modeltest.Script {
	return func(request modeltest.Request) modeltest.Reply {
		facts, err := coop.ReadReview(request.LastUser())
		if err != nil {
			return modeltest.Reply{Text: err.Error()}
		}
		var decisions []messages.Decision
		for _, owed := range facts.Obligations {
			d := messages.Decision{Obligation: owed.ID, Action: messages.ActionDefer, Reason: "So it seems.", Seconds: new(30)}
			hold, reports := owed.Item.Binding, owed.Item.Reports
			if hold != nil {
				d.Binding, d.Generation = hold.ID, hold.Generation
			}
			switch {
			case owed.Cause == messages.CauseFinal:
				d.Action, d.Evidence = messages.ActionClose, &messages.Evidence{
					Source: reports[len(reports)-1].ID, Quote: "The tests pass.",
					Checked: []messages.Checked{{Kind: messages.CheckedTest, Ref: "go test", Result: "pass"}},
				}
			case owed.Cause == messages.CauseBlocked && len(owed.Item.Replies) == 0:
				d.Action, d.Message = messages.ActionPark, reports[len(reports)-1].Text
			case owed.Cause == messages.CauseSilence && dead.Load() == hold.Worker:
				d.Action = messages.ActionRelease
			}
			decisions = append(decisions, d)
		}
		return modeltest.Reply{Text: coop.WriteEnvelope(decisions...)}
	}
}

// asWorker is the same install, with a new worker's key.
func (in *install) asWorker(name messages.Sender) *install {
	key := strings.TrimSpace(in.run("key", "create", string(name), "--role", "worker"))
	return &install{tb: in.tb, dir: in.dir, env: []string{"PIPPA_KEY=" + key}}
}

func (in *install) awaitItem(id, what string, holds func(messages.ItemDetail) bool) (item messages.ItemDetail) {
	in.tb.Helper()
	nodetest.Eventually(in.tb, id+" is "+what, func() bool {
		item = nodetest.Call[messages.ItemDetail](in.tb, in.owner, "GET", "/v1/coop/items/"+id, nil)
		return holds(item)
	})
	return item
}

func isStarted(item messages.ItemDetail) bool { return len(item.Reports) > 0 }
func isDone(item messages.ItemDetail) bool    { return item.State == messages.ItemDone }

func TestThreeWorkersFinishTenItems(t *testing.T) {
	t.Parallel()
	for _, killNode := range []bool{false, true} {
		t.Run(fmt.Sprint("node killed in a wake=", killNode), func(t *testing.T) {
			t.Parallel()
			var dead atomic.Value
			var hangNext, hanging atomic.Bool
			model := modeltest.New(t, func(request modeltest.Request) modeltest.Reply {
				if hangNext.Swap(false) {
					hanging.Store(true)
					return modeltest.Reply{Text: "Looking.", Hang: true}
				}
				return reviewer(&dead)(request)
			})
			in := newInstall(t, model.Config()+"coop: {tick: 1s, silence: 3s}\n").serve()
			in.run("coop", "bind", "--identity", "foreman")
			for _, title := range []string{"Fatal", "Edited", "Blocked", "4", "5", "6", "7", "8", "9"} {
				in.run("coop", "add", title)
			}
			in.run("coop", "add", "10", "--needs", "item-1,item-2")
			hangNext.Store(killNode)
			workers := map[messages.Sender]*process{}
			for _, name := range []messages.Sender{"one", "two", "three"} {
				workers[name] = in.asWorker(name).start("coop", "work", "--progress", "500ms", "--", "sh", "-c", agent)
			}
			if killNode {
				nodetest.Eventually(t, "a wake is under way", hanging.Load)
				in.serving.kill()
				in.serve()
			}
			victim := in.awaitItem("item-1", "started", isStarted).Binding.Worker
			dead.Store(victim)
			workers[victim].kill()
			in.awaitItem("item-2", "started", isStarted)
			in.run("coop", "edit", "item-2", "--body", "Make it blue.")

			for _, number := range []int{1, 2, 4, 5, 6, 7, 8, 9, 10} {
				item := in.awaitItem(fmt.Sprint("item-", number), "done", isDone)
				closing, final := item.Events[len(item.Events)-1], item.Reports[len(item.Reports)-1]
				if closing.Actor != "foreman" || closing.Evidence.Source != final.ID || final.Revision != item.Revision || number == 1 && final.Worker == victim {
					t.Errorf("%s was closed by %+v on %+v", item.ID, closing, final)
				}
			}
			in.awaitNeeds(1)
			wantContains(t, in.run("needs"), "blocked", "Blocked: Which domain?")
			in.run("coop", "reply", "item-3", "example.net")
			in.awaitItem("item-3", "done", isDone)
			if rows := nodetest.Items[messages.Row](t, in.owner, "/v1/conversations/master/rows"); len(rows) != 1 {
				t.Errorf("Master Chief holds %+v", rows)
			}
			if interrupted := strings.Contains(in.run("coop", "runs", "--json"), "interrupted"); interrupted != killNode {
				t.Errorf("the runs are %s", in.run("coop", "runs"))
			}
			in.serving.terminate()
			in.run("verify")
		})
	}
}

func (in *install) awaitNeeds(count int) (needs []messages.Need) {
	in.tb.Helper()
	nodetest.Eventually(in.tb, fmt.Sprint(count, " items need the owner"), func() bool {
		needs = nodetest.Items[messages.Need](in.tb, in.owner, "/v1/attention")
		return len(needs) == count
	})
	return needs
}

func TestAScriptWorksAndTheOwnerDecides(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	script := in.asWorker("script")
	wantContains(t, in.fail("coop", "claim"), "--role worker")
	wantContains(t, script.fail("coop", "claim"), "no item is ready")
	in.run("coop", "add", "Fix", "the", "build")
	wantContains(t, in.run("coop", "workers"), "enrollment-1", "script")
	in.run("coop", "decide", "assign", "item-1", "--to", "enrollment-1")
	wantContains(t, script.run("coop", "inbox", "--wait", "1m"), "binding-1")
	script.run("coop", "accept", "binding-1", "--generation", "1", "--revision", "1")
	report := []string{"coop", "report", "final", "Fixed in abc123.", "--item", "item-1", "--binding", "binding-1", "--generation"}
	wantContains(t, script.fail(append(report, "2")...), "generation 1, not 2")
	script.run(append(report, "1")...)
	wantContains(t, in.run("coop", "list"), "held", "script", "Fix the build")

	wantContains(t, in.fail("coop", "decide", "close", "item-1"), "--quote")
	wantContains(t, script.fail("coop", "decide", "abandon", "item-1"), "owner")
	in.run("coop", "decide", "close", "item-1", "--quote", "abc123", "--checked", "served:https://example.net:200")
	wantContains(t, in.run("coop", "show", "item-1"), "done", "Fixed in abc123.", "https://example.net")

	list := filepath.Join(t.TempDir(), "decisions.json")
	saved := "\uFEFF[{\"obligation_id\": null, \"action\": \"Retire\",\r\n\"enrollment_id\": \"enrollment-1\", \"reason\": \"It is gone.\"}]\r\n"
	if err := os.WriteFile(list, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, in.run("coop", "decide", "--file", list), "retire")
}

func TestAnAgentWorksOverMCP(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	in.run("coop", "add", "Fix the build")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: in.asWorker("agent").command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var called []string
	use := func(tool, arguments string, fails bool, parts ...string) {
		t.Helper()
		called = append(called, tool)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil || result.IsError != fails {
			t.Fatalf("%s %s: %+v, %v", tool, arguments, result, err)
		}
		wantContains(t, result.Content[0].(*mcp.TextContent).Text, parts...)
	}
	use("enroll", `{}`, false, "enrollment-1")
	use("list", `{}`, false, "Fix the build")
	use("claim", `{}`, false, "binding-1")
	in.run("coop", "edit", "item-1", "--body", "On macOS too.")
	use("inbox", `{"wait_seconds":60}`, false, `"revision":2`)
	use("show", `{"item_id":"item-1"}`, false, "On macOS too.")
	use("accept", `{"binding_id":"binding-1","generation":1,"revision":1}`, true, "revision 2, not 1")
	use("accept", `{"binding_id":"binding-1","generation":1,"revision":2}`, false)
	use("reply", `{"item_id":"item-1","text":"On it."}`, false, "reply-1")
	use("add", `{"title":"Update the docs","needs":["item-1"]}`, false, "item-2")
	use("report", `{"item_id":"item-1","binding_id":"binding-1","generation":1,"kind":"final","text":"Done."}`, false, "report-1")
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !slices.Contains(called, tool.Name) {
			t.Errorf("%+v was not tried: %v", tool, err)
		}
	}
	if owed := runJSON[client.List[messages.ItemDetail]](in, "coop", "list", "--state", "held").Items[0].Obligation; owed.Cause != messages.CauseFinal {
		t.Errorf("the obligation is %+v", owed)
	}
}

func TestABrokenOrStoppedWorkerLeavesTheBacklogToOthers(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	for range 5 {
		in.run("coop", "add", "Task")
	}
	isBlocked := func(item messages.ItemDetail) bool {
		return item.Obligation != nil && item.Obligation.Cause == messages.CauseBlocked
	}
	broken := in.asWorker("broken").start("coop", "work", "--", "false")
	in.awaitItem("item-3", "blocked", isBlocked)
	// The reply makes it go round again, past the point where it would claim more.
	in.run("coop", "reply", "item-1", "Try again.")
	in.awaitItem("item-1", "blocked again", func(item messages.ItemDetail) bool { return len(item.Reports) == 4 })

	stopped := in.asWorker("stopped").start("coop", "work", "--", "sleep", "600")
	if holder := in.awaitItem("item-4", "started", isStarted).Binding.Worker; holder != "stopped" {
		t.Errorf("item-4 went to %s", holder)
	}
	nodetest.Eventually(t, "the command starts", func() bool { return strings.Contains(stopped.stderr.String(), "Working on") })
	if status := stopped.terminate() + broken.terminate(); status != 0 {
		t.Errorf("the workers said %s%s", stopped.stderr.String(), broken.stderr.String())
	}
	wantContains(t, in.awaitItem("item-4", "blocked", isBlocked).Reports[1].Text, "was stopped")
	wantContains(t, in.run("coop", "list", "--state", "open"), "item-5")
}
