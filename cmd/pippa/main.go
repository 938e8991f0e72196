// Command pippa is the node and its client.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata"

	"github.com/alecthomas/kong"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/client"
)

// serveLine is all of the command line that a node needs. Reading every other verb's flags would be a fifth of its start.
type serveLine struct {
	Data string `help:"The data directory." env:"PIPPA_DATA" placeholder:"DIR" type:"path"`
	JSON bool   `help:"Print JSON." name:"json"`

	Serve serveCmd `cmd:"" group:"Start" help:"Run the node."`
}

type commandLine struct {
	serveLine
	webCommands

	Say     sayCmd     `cmd:"" group:"Talk" help:"Say something to Master Chief, and stream the answer."`
	Chat    chatCmd    `cmd:"" group:"Talk" help:"Talk to Master Chief at a prompt."`
	Log     logCmd     `cmd:"" group:"Talk" help:"Show a conversation."`
	Search  searchCmd  `cmd:"" group:"Talk" help:"Find what was said in any conversation."`
	Needs   needsCmd   `cmd:"" group:"Talk" help:"List what needs you."`
	Ack     ackCmd     `cmd:"" group:"Talk" help:"Acknowledge an item, or decline a tool call."`
	Answer  answerCmd  `cmd:"" group:"Talk" help:"Answer a job's or a Coop item's question."`
	Snooze  snoozeCmd  `cmd:"" group:"Talk" help:"Hide an item for a while, as in: pippa snooze need-3 monday."`
	Reopen  reopenCmd  `cmd:"" group:"Talk" help:"Undo an acknowledgement or a snooze."`
	Approve approveCmd `cmd:"" group:"Talk" help:"Let a waiting tool call run; list or revoke lasting approvals."`

	jobCommands
	Report reportCmd `cmd:"" group:"Jobs" help:"Post an outcome from any script."`
	coopCommands
	outboxCommands

	Key   keyCmd   `cmd:"" group:"Operate" help:"Keys for apps, workers and Prometheus."`
	Usage usageCmd `cmd:"" group:"Operate" help:"Show model calls and tokens by day, job and model."`
	opsCommands
	Help helpCmd `cmd:"" group:"Operate" help:"Show the help for a verb."`
}

func newCommandLine() *commandLine {
	line := &commandLine{}
	line.Job.Add.jobFlags, line.Job.Edit.jobFlags = newJobFlags(), newJobFlags()
	return line
}

// app is what every verb's Run method gets.
type app struct {
	// ctx ends at the first interrupt or SIGTERM.
	ctx    context.Context
	data   string
	json   bool
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	// zone is nil until ownerZone has looked it up.
	zone *time.Location
}

// exitStatus is an error that sets the exit status and prints nothing.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	kit.ShrinkRegistry()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	line := newCommandLine()
	var grammar any = line
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "serve" {
		grammar = &line.serveLine
	}
	parser := kong.Must(grammar, kong.Name("pippa"), idsInAnyCase(),
		kong.Description("An always-on assistant that tells you only what needs you."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}))
	command, err := parser.Parse(args)
	if err != nil {
		complain(usageError(err))
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{ctx: ctx, data: line.Data, json: line.JSON, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	if a.data == "" {
		a.data = userDataDir()
	}
	err = command.Run(a)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return 130
	default:
		complain(err)
		return 1
	}
}

func complain(err error) { fmt.Fprintln(os.Stderr, "pippa:", oneLine(err.Error())) }

func usageError(err error) error { return fmt.Errorf("%w; see `%s --help`", err, reachedCommand(err)) }

// userDataDir falls back to the current directory for a user with no home.
func userDataDir() string {
	home, _ := os.UserHomeDir()
	switch shared := os.Getenv("XDG_DATA_HOME"); {
	case shared != "":
		return filepath.Join(shared, "pippa")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "pippa")
	default:
		return filepath.Join(home, ".local", "share", "pippa")
	}
}

// client finds the node through PIPPA_URL and PIPPA_KEY, or else the data directory.
func (a *app) client() (*client.Client, error) {
	return client.Find(a.data, client.Client{
		URL: strings.TrimSpace(os.Getenv("PIPPA_URL")), Key: strings.TrimSpace(os.Getenv("PIPPA_KEY")),
	})
}

// call sends one request to the node.
func call[T any](a *app, method, path string, body any) (T, error) {
	node, err := a.client()
	if err != nil {
		var none T
		return none, err
	}
	return client.Do[T](a.ctx, node, method, path, body)
}

// listAll reads every page of a list. cursor returns the id that an item is paged by.
func listAll[T, ID any](a *app, path string, cursor func(T) ID) (client.List[T], error) {
	node, err := a.client()
	if err != nil {
		return client.List[T]{}, err
	}
	return client.All(a.ctx, node, path, cursor)
}

// listNewest reads the last items of a list, or all of it if count is zero.
func listNewest[T, ID any](a *app, path string, count int, cursor func(T) ID) (client.List[T], error) {
	if count == 0 {
		return listAll(a, path, cursor)
	}
	node, err := a.client()
	if err != nil {
		return client.List[T]{}, err
	}
	return client.Newest(a.ctx, node, path, count, cursor)
}
