package main

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/pippa-runtime/pippa/internal/node"
	"github.com/pippa-runtime/pippa/internal/ops/forget"
	"github.com/pippa-runtime/pippa/persistence"
)

// restartTimeout is how long a node gets to stop, and to start again.
const restartTimeout = 3 * gracePeriod

type forgetCmd struct {
	configFlag
	Yes bool `help:"Do not ask first."`
}

func (*forgetCmd) Help() string {
	return "The text comes on standard input, which keeps it out of your shell's history. A running node pauses while its store is written anew."
}

func (c *forgetCmd) Run(a *app) error {
	if os.Getenv("PIPPA_URL") != "" {
		return errors.New("forget works on the node's own files; run it on that machine, with --data and without PIPPA_URL")
	}
	given, err := readTextToForget(a)
	if err != nil {
		return err
	}
	text, err := forget.Parse(given)
	if err != nil {
		return err
	}
	plan, err := call[forget.Plan](a, http.MethodPost, "/v1/forget/preview", map[string]string{"text": given})
	running := !isStopped(err)
	if !running {
		plan, err = c.previewStopped(a, text)
	}
	if err != nil {
		return err
	}
	if !c.Yes {
		printForgetting(a.notef, plan, "will be")
		if err := confirmForgetting(a); err != nil {
			return err
		}
	}
	// The node's own path may be another, as in a container.
	plan.DataDir = a.data
	plan, err = applyForgetting(a, plan.Places, text, running)
	if running && a.ctx.Err() == nil && !a.eventually(func() bool { return a.download(io.Discard, http.MethodGet, "/readyz") == nil }) {
		a.notef("The node has not come back yet; see its log.\n")
	}
	if err != nil {
		return err
	}
	return a.show(plan, func() { printForgetting(a.printf, plan, "has been") })
}

func readTextToForget(a *app) (string, error) {
	if terminalWidth(os.Stdin) > 0 {
		a.notef("Paste the text to forget, then press Enter and Ctrl-D.\n")
	}
	return a.readOrQuit(func() (string, error) {
		given, err := io.ReadAll(io.LimitReader(a.stdin, forget.MaxBytes+1))
		return string(given), err
	})
}

// readOrQuit lets the first Ctrl-C end a wait for the keyboard.
func (a *app) readOrQuit(read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-a.ctx.Done():
		return "", a.ctx.Err()
	}
}

func (c *forgetCmd) previewStopped(a *app, text forget.Text) (plan forget.Plan, err error) {
	if err := persistence.FinishRewrite(vfs.Default, filepath.Join(a.data, node.StoreDir)); err != nil {
		return plan, err
	}
	if _, err := a.storeDir(); err != nil {
		return plan, err
	}
	settings, _, err := a.loadConfig(c.Config)
	if err != nil {
		return plan, err
	}
	err = a.withStore(func(store *persistence.Store) error {
		plan = forget.Preview(store, forget.Places{DataDir: a.data, Workspace: settings.Workspace, Config: a.configPath(c.Config)}, text)
		return nil
	})
	return plan, err
}

// confirmForgetting asks on the terminal, since standard input held the text.
func confirmForgetting(a *app) error {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return errors.New("nothing was changed: there is no terminal to ask on, so add --yes")
	}
	defer terminal.Close()
	a.notef("This cannot be undone. Forget it? [y/N] ")
	answer, _ := a.readOrQuit(func() (string, error) { return bufio.NewReader(terminal).ReadString('\n') })
	if said := strings.ToLower(strings.TrimSpace(answer)); said != "y" && said != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

func applyForgetting(a *app, places forget.Places, text forget.Text, running bool) (done forget.Plan, err error) {
	hold, err := forget.Hold(a.data)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return done, errors.New("another `pippa forget` is at work; try again when it has ended")
	}
	if err != nil {
		return done, err
	}
	defer hold.Close()
	if running {
		if _, err := call[struct{}](a, http.MethodPost, "/v1/restart", nil); err != nil {
			return done, err
		}
	}
	a.eventually(func() bool {
		done, err = forget.Apply(places, text)
		return !running || !errors.Is(err, persistence.ErrInUse)
	})
	return done, err
}

// eventually reports whether a condition came to hold in the time that a node gets.
func (a *app) eventually(holds func() bool) bool {
	for deadline := time.Now().Add(restartTimeout); !holds(); time.Sleep(50 * time.Millisecond) {
		if a.ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// printForgetting words a plan as what "will be" or "has been" done.
func printForgetting(printf func(string, ...any), plan forget.Plan, is string) {
	list := func(kinds []forget.Records) {
		for _, records := range kinds {
			more := ""
			if records.Count > len(records.Examples) {
				more = ", …"
			}
			printf("  %s (%d): %s%s\n", records.Kind, records.Count, oneLine(strings.Join(records.Examples, ", ")), more)
		}
	}
	if len(plan.Changed) == 0 && plan.Memory == "" && len(plan.Attachments) == 0 {
		printf("No record's text has it, and nor does the memory file or an attachment.\n")
	} else {
		printf("It %s replaced with %s in:\n", is, forget.Marker)
	}
	list(plan.Changed)
	if plan.Memory != "" {
		printf("  %s\n", plan.Memory)
	}
	for _, path := range plan.Attachments {
		printf("  %s\n", path)
	}
	for _, path := range plan.PDFs {
		printf("%s %s deleted, since a PDF cannot be changed. Its text stays beside it.\n", path, is)
	}
	printf("The store %s written anew, without its search index and what its files kept of earlier records.\n", is)
	if plan.Reasonings > 0 {
		printf("The model's saved reasoning %s dropped, since it may hold the text encrypted.\n", is)
	}
	if plan.OldCopy != "" {
		printf("%s, the copy from before an upgrade, %s deleted.\n", plan.OldCopy, is)
	}
	for _, job := range plan.Jobs {
		printf("Check that the job %s still does what you want: pippa job show %[1]s\n", job)
	}
	if len(plan.InNames) > 0 {
		printf("It stays where it is part of an id, a state or a schedule:\n")
	}
	list(plan.InNames)
	if len(plan.OtherFiles) > 0 {
		printf("It stays in these files of yours, from which it could come back:\n  %s\n", strings.Join(plan.OtherFiles, "\n  "))
	}
	printf("Backups and exports still have it, and so do the model providers and channels that it was sent to. If it is a key, revoke it.\n")
}
