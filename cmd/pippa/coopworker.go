package main

import (
	"cmp"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/pippa-runtime/pippa/internal/client/worker"
	"github.com/pippa-runtime/pippa/messages"
)

type sessionFlag struct {
	Session string `help:"Tells apart the workers that share a key." env:"PIPPA_SESSION" placeholder:"NAME"`
}

// ofShell is one session for all the separate commands of a script.
func (f sessionFlag) ofShell(a *app) worker.Session {
	return worker.Session{Find: a.client, Name: cmp.Or(f.Session, "shell")}
}

type coopWorkCmd struct {
	sessionFlag
	Progress time.Duration `help:"Time between progress reports. Keep it well under coop.silence." default:"5m"`
	Once     bool          `help:"Stop after one item. On a project, first mend what the check sends back."`
	Repo     []string      `help:"On another machine: a clone whose origin is the project's repository. Branches are pushed there." placeholder:"[PROJECT=]DIR" sep:"none"`
	Command  []string      `arg:"" passthrough:"partial" help:"The command and its arguments, after --."`
}

func (coopWorkCmd) Help() string {
	return "The command gets the item as Markdown on standard input. Exit status 0 reports its output as final, and any other as blocked. " +
		"For a project's item it runs in a git worktree of its own, and what it leaves there is committed.\n\n" +
		"  export PIPPA_KEY=$(pippa key create builder --role worker)\n  pippa coop work -- ./my-agent"
}

func (c *coopWorkCmd) Run(a *app) error {
	words := c.Command
	if words[0] == "--" {
		words = words[1:]
	}
	switch {
	case len(words) == 0:
		return errors.New("give the command after --, as in: pippa coop work -- ./my-agent")
	case c.Progress <= 0:
		return errors.New("--progress must be longer than 0s")
	}
	program, err := exec.LookPath(words[0])
	if err != nil {
		return err
	}
	// The command may run in a worktree.
	words[0], err = filepath.Abs(program)
	if err != nil {
		return err
	}
	loop := worker.Loop{
		Session: worker.Session{Find: a.client, Name: c.Session, Claims: true}, Command: words, Clones: c.clones(), Progress: c.Progress, Once: c.Once,
		Say: func(format string, args ...any) { a.notef(format+"\n", args...) },
	}
	return loop.Run(a.ctx)
}

func (c *coopWorkCmd) clones() map[messages.ProjectName]string {
	clones := map[messages.ProjectName]string{}
	for _, typed := range c.Repo {
		project, dir, named := strings.Cut(typed, "=")
		if !named || strings.Contains(project, "/") {
			project, dir = "", typed
		}
		clones[messages.ProjectName(strings.ToLower(project))] = kong.ExpandPath(dir)
	}
	return clones
}

type coopEnrollCmd struct{ sessionFlag }

func (c *coopEnrollCmd) Run(a *app) error {
	enrollment, err := c.ofShell(a).Enroll(a.ctx)
	if err != nil {
		return err
	}
	return a.show(enrollment, func() {
		a.printf("Enrolled as %s (%s, session %s).\n", enrollment.ID, enrollment.Worker, enrollment.Session)
	})
}

type coopClaimCmd struct {
	sessionFlag
	Item messages.ItemID `arg:"" optional:"" help:"Default: the oldest of the most urgent that are ready."`
}

func (c *coopClaimCmd) Run(a *app) error {
	return a.showHold(c.ofShell(a).Claim(a.ctx, c.Item))
}

func (a *app) showHold(binding messages.Binding, err error) error {
	if err != nil {
		return err
	}
	return a.show(binding, func() {
		a.printf("You hold %s at revision %d. When it is finished:\n  pippa coop report final TEXT --item %[1]s --binding %[3]s --generation %d\n",
			binding.Item, binding.Revision, binding.ID, binding.Generation)
		if at := binding.Checkout; at != nil {
			a.printf("Commit the work on a branch %s, made from %s in %s, and add --commit HASH.\n", at.Branch, at.Base, at.Repo)
		}
	})
}

type coopInboxCmd struct {
	sessionFlag
	Wait time.Duration `help:"Wait this long for a new envelope." placeholder:"DURATION"`
}

func (c *coopInboxCmd) Run(a *app) error {
	inbox, err := c.ofShell(a).Inbox(a.ctx, c.Wait, false)
	if err != nil {
		return err
	}
	return a.show(inbox, func() {
		if len(inbox.Items) == 0 {
			a.printf("The inbox is empty.\n")
			return
		}
		rows := [][]any{{"ID", "ITEM", "BINDING", "GENERATION", "REVISION", "ABOUT"}}
		for _, envelope := range inbox.Items {
			rows = append(rows, []any{envelope.ID, envelope.Item, envelope.Binding, envelope.Generation, envelope.Revision,
				cmp.Or(string(envelope.Reply), strings.SplitN(envelope.Returned, "\n", 2)[0], "-")})
		}
		a.table(rows...)
	})
}

type coopAcceptCmd struct {
	Binding    messages.BindingID `arg:"" help:"From pippa coop inbox."`
	Generation int                `required:"" help:"The envelope's generation."`
	Revision   int                `required:"" help:"The envelope's revision."`
}

func (c *coopAcceptCmd) Run(a *app) error {
	return a.showHold(a.coop().Accept(a.ctx, c.Binding, c.Generation, c.Revision))
}

type coopReportCmd struct {
	Kind       messages.WorkReportKind `arg:"" help:"progress, blocked or final."`
	Text       []string                `arg:"" optional:"" help:"For final, what shows that the work is done."`
	Item       messages.ItemID         `required:"" env:"PIPPA_ITEM" help:"The item that you hold."`
	Binding    messages.BindingID      `required:"" env:"PIPPA_BINDING" help:"From claim or accept."`
	Generation int                     `required:"" env:"PIPPA_GENERATION" help:"The binding's generation."`
	Commit     messages.CommitID       `help:"For final on a project's item: what git rev-parse HEAD prints." placeholder:"HASH"`
}

func (c *coopReportCmd) Run(a *app) error {
	report, err := a.coop().Report(a.ctx, c.Item,
		messages.NewWorkReport{Binding: c.Binding, Generation: c.Generation, Kind: c.Kind, Text: strings.Join(c.Text, " "), Commit: c.Commit})
	if err != nil {
		return err
	}
	return a.show(report, func() { a.printf("Reported %s on %s (%s).\n", report.Kind, report.Item, report.ID) })
}
