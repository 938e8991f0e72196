package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	commands "github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// keptOutput is how much of the end of a failed command's output goes with its report.
	keptOutput = 64 << 10
	// reportTimeout keeps a node that hangs from holding up the other scheduler.
	reportTimeout = 15 * time.Second
)

type runCmd struct {
	Name    string   `required:"" help:"What to call the command in a report. A job of this id or name that expects pings gets those instead."`
	Command []string `arg:"" passthrough:"partial" help:"The command and its arguments, after --."`
}

// Run leaves the output and the exit status as they would be without Pippa.
func (c *runCmd) Run(a *app) error {
	words := c.Command
	if words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return errors.New("give the command after --, as in: pippa run --name backup -- restic backup /home")
	}
	var output, complaints outputTail
	command := exec.CommandContext(context.WithoutCancel(a.ctx), words[0], words[1:]...)
	command.Stdin = a.stdin
	command.Stdout, command.Stderr = io.MultiWriter(a.stdout, &output), io.MultiWriter(a.stderr, &output, &complaints)
	// If the node cannot be reached now, the ping at the end tries again.
	expected, _ := c.ping(a, startTimeout, messages.Ping{Signal: messages.PingStart})
	err := runForwardingSignals(command)
	status, cause := endingOf(command, err)
	if status == 0 {
		_, err = c.ping(a, reportTimeout, messages.Ping{Signal: messages.PingSuccess, Body: output.String()})
		if err != nil && expected {
			a.notef("pippa: the success of %s was not reported: %s\n", c.Name, oneLine(err.Error()))
		}
		return nil
	}
	if command.Process == nil {
		a.notef("pippa: %s\n", cause)
	}
	if pinged, _ := c.ping(a, reportTimeout, messages.Ping{Signal: messages.PingFail, Cause: cause, Body: output.String()}); pinged {
		return exitStatus(status)
	}
	if last := cmp.Or(complaints.lastLine(), output.lastLine()); last != "" {
		cause += ": " + last
	}
	report := reportCmd{Name: c.Name, Status: messages.Failed, Summary: cause, Key: string(messages.FailExit), Body: output.String()}
	if _, err := callWithin[messages.Posted](a, reportTimeout, "/v1/reports", report); err != nil {
		a.notef("pippa: the failure of %s was not reported: %s\n", c.Name, oneLine(err.Error()))
	}
	return exitStatus(status)
}

// runForwardingSignals returns when the command exits, even if a child of it still holds the output.
func runForwardingSignals(command *exec.Cmd) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	command.WaitDelay = time.Second
	if err := command.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case received := <-signals:
			if received == syscall.SIGTERM {
				commands.SignalFamily(command.Process.Pid, syscall.SIGTERM)
			} else {
				// A terminal has sent it to the children too. It fails only if the command has just ended.
				_ = command.Process.Signal(received)
			}
		case err := <-ended:
			return err
		}
	}
}

// endingOf gives the exit status that a shell would.
func endingOf(command *exec.Cmd, err error) (status int, cause string) {
	const cannotRun, notFound, bySignal = 126, 127, 128
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return notFound, fmt.Sprintf("%s was not found in the PATH %s", command.Args[0], os.Getenv("PATH"))
	case command.ProcessState == nil && errors.Is(err, fs.ErrNotExist):
		return notFound, err.Error()
	case command.ProcessState == nil:
		return cannotRun, err.Error()
	}
	if ending, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && ending.Signaled() {
		return bySignal + int(ending.Signal()), command.ProcessState.String()
	}
	return command.ProcessState.ExitCode(), command.ProcessState.String()
}

// outputTail keeps the end of what is written to it.
type outputTail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *outputTail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, data...)
	if len(t.kept) > 2*keptOutput {
		t.kept = t.kept[:copy(t.kept, t.kept[len(t.kept)-keptOutput:])]
	}
	return len(data), nil
}

func (t *outputTail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return terminal.Show(string(t.kept[max(len(t.kept)-keptOutput, 0):]))
}

func (t *outputTail) lastLine() string {
	text := strings.TrimSpace(t.String())
	return fmt.Sprintf("%.200s", text[strings.LastIndexAny(text, "\r\n")+1:])
}
