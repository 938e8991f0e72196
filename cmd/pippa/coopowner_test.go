package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/messages"
)

// awaitFinal waits until the item's newest report is a final one with these words, and returns it.
func (in *install) awaitFinal(id, words string) messages.WorkReport {
	in.tb.Helper()
	item := in.awaitItem(id, "finished with "+words, func(item messages.ItemDetail) bool {
		last := len(item.Reports) - 1
		return last >= 0 && item.Reports[last].Kind == messages.WorkFinal && strings.Contains(item.Reports[last].Text, words)
	})
	return item.Reports[len(item.Reports)-1]
}

func TestAWorkerIsToldWhyWorkCameBack(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	in.run("coop", "add", "Paint the shed")
	first := in.asWorker("first").start("coop", "work", "--", "sh", "-c", "cat; echo Painted it red.")
	in.awaitFinal("item-1", "Painted it red.")
	wantContains(t, in.run("coop", "return", "item-1", "I asked for blue."), "item-1 is with first")
	in.awaitFinal("item-1", "## Sent back to you\n\nI asked for blue.")

	first.terminate()
	wantContains(t, in.run("coop", "workers"), "it has exited")
	in.run("coop", "decide", "release", "item-1", "--reason", "Still red.")
	wantContains(t, in.run("coop", "workers"), "No worker is enrolled")
	in.asWorker("second").start("coop", "work", "--", "cat")
	wantContains(t, in.awaitFinal("item-1", "Released by owner\n\nStill red.").Text, "first last reported (final)", "Painted it red.")

	in.run("coop", "decide", "abandon", "item-1", "--reason", "No paint left.")
	in.run("coop", "add", "Hang the sign", "--needs", "item-1")
	wantContains(t, in.run("coop", "list"), "it needs item-1 (abandoned)")
	wantContains(t, in.run("why", "item-2"), "Hang the sign", "it needs item-1 (abandoned)")
	wantContains(t, in.run("why", "item-1"), "abandoned", "I asked for blue.", "Still red.", "No paint left.")
	in.run("coop", "reopen", "item-1", "More paint came.")
	in.awaitFinal("item-1", "Reopened by owner\n\nMore paint came.")
	in.serving.terminate()
	in.run("verify")
}

// longCommand is a worker's command that ends only when its task says "finish". It and its child keep a pipe open while they run.
type longCommand struct {
	tb   testing.TB
	pipe string
}

func newLongCommand(tb testing.TB) longCommand {
	c := longCommand{tb, filepath.Join(tb.TempDir(), "running")}
	if err := syscall.Mkfifo(c.pipe, 0o600); err != nil {
		tb.Fatal(err)
	}
	return c
}

func (c longCommand) startOn(worker *install, flags ...string) *process {
	script := `grep -w finish && exit; exec 4<>"$0"; sleep 600 & wait`
	return worker.start(append(append([]string{"coop", "work"}, flags...), "--", "sh", "-c", script, c.pipe)...)
}

func (c longCommand) awaitRunning(want bool) {
	c.tb.Helper()
	nodetest.Eventually(c.tb, fmt.Sprint("the command runs=", want), func() bool {
		// This opens only while some process has the other end.
		end, err := os.OpenFile(c.pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			_ = end.Close()
		}
		return (err == nil) == want
	})
}

func TestARunningCommandIsStoppedOrTold(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	slow, fast := newLongCommand(t), newLongCommand(t)
	in.run("coop", "add", "Abandoned")
	slow.startOn(in.asWorker("slow"))
	slow.awaitRunning(true)
	in.run("coop", "decide", "abandon", "item-1")
	slow.awaitRunning(false)

	in.run("coop", "add", "Released, then moved")
	slow.awaitRunning(true)
	in.run("coop", "add", "Urgent", "--priority", "urgent", "--body", "finish")
	in.run("coop", "decide", "release", "item-2")
	in.awaitFinal("item-3", "finish")
	in.awaitItem("item-2", "claimed again", func(item messages.ItemDetail) bool { return item.Generation == 2 })
	slow.awaitRunning(true)

	other := fast.startOn(in.asWorker("fast"), "--session", "laptop")
	nodetest.Eventually(t, "it enrolls", func() bool { return strings.Contains(other.stderr.String(), "Enrolled") })
	wantContains(t, in.run("coop", "move", "item-2", "fast"), "item-2 is with fast (session laptop)")
	slow.awaitRunning(false)
	fast.awaitRunning(true)
	if listed := in.run("coop", "list", "--search", "MOVED released"); !strings.Contains(listed, "laptop") || strings.Contains(listed, "Urgent") {
		t.Errorf("the search found\n%s", listed)
	}

	in.run("coop", "reply", "item-2", "Please finish now.")
	in.awaitFinal("item-2", "Please finish now.")
	fast.awaitRunning(false)
}

func TestARestartedWorkerResumesAndARetiredOneStops(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "").serve()
	builder, command := in.asWorker("builder"), newLongCommand(t)
	in.run("coop", "add", "Long")
	for _, stop := range []func(*process){(*process).kill, func(p *process) { p.terminate() }} {
		running := command.startOn(builder)
		command.awaitRunning(true)
		stop(running)
		command.awaitRunning(false)
	}
	running := command.startOn(builder)
	command.awaitRunning(true)
	if item := runJSON[messages.ItemDetail](in, "coop", "show", "item-1"); item.BindingID != "binding-1" {
		t.Errorf("it did not resume its hold: %+v", item.Binding)
	}
	in.run("coop", "decide", "abandon", "item-1")
	in.run("coop", "decide", "retire", "enrollment-1")
	if status := running.wait(); status != 0 {
		t.Errorf("it exited with %d", status)
	}
	wantContains(t, running.stderr.String(), "was retired")
	wantContains(t, in.run("coop", "workers"), "No worker is enrolled")
}

func TestTheOwnerSeesAnUnreadReplyAndAsksForAReview(t *testing.T) {
	t.Parallel()
	model := modeltest.New(t, reviewer(nil))
	in := newInstall(t, model.Config()+"coop: {tick: 1h}\n").serve()
	script := in.asWorker("script")
	for range 2 {
		wantContains(t, in.run("coop", "add", "Paint", "--id", "paint"), "item-1")
	}
	in.run("coop", "edit", "item-1", "--body", "The shed.", "--revision", "1")
	wantContains(t, in.fail("coop", "edit", "item-1", "--body", "The fence.", "--revision", "1"), "revision 2, not 1")
	script.run("coop", "claim")
	in.run("coop", "reply", "item-1", "In blue.")
	wantContains(t, in.run("coop", "show", "item-1"), "Unread by its worker: reply-1")
	wantContains(t, in.run("coop", "list"), "to read reply-1")
	wantContains(t, script.run("coop", "inbox"), "reply-1")
	script.run("coop", "accept", "binding-1", "--generation", "1", "--revision", "2")
	script.run("coop", "report", "final", "The tests pass.", "--item", "item-1", "--binding", "binding-1", "--generation", "1")
	wantContains(t, in.fail("coop", "review"), "pippa coop bind")
	in.run("coop", "bind")
	in.run("coop", "review")
	in.awaitItem("item-1", "done", isDone)
}
