// Package command runs shell commands, each in a process group of its own and
// without the node's secrets.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	// gracePeriod is how long a cancelled shell has to clean up before its group is killed.
	gracePeriod = 2 * time.Second
	// exitNotFound is the shell's status for a program that it could not find.
	exitNotFound = 127
)

// Run runs a line with /bin/sh in the workspace. It returns when the shell
// exits, even if a child still holds its output. Ending ctx ends the whole group.
func Run(ctx context.Context, settings *messages.Settings, command messages.Command) messages.CommandResult {
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command.Line)
	shell.Dir = settings.Workspace
	shell.Env = append(Environment(settings), "PWD="+settings.Workspace)
	if command.Job != "" {
		shell.Env = append(shell.Env, "PIPPA_JOB="+string(command.Job), "PIPPA_RUN="+string(command.Run))
		// A full disk must not stop a job that has no answers to read.
		switch path, err := writeAnswers(command.Answers); {
		case err == nil:
			defer func() { _ = os.Remove(path) }()
			shell.Env = append(shell.Env, "PIPPA_ANSWERS="+path)
		case command.Answers != "":
			return messages.CommandResult{Failure: "the file for PIPPA_ANSWERS cannot be written: " + err.Error()}
		}
	}
	if _, err := os.Stat(shell.Dir); err != nil {
		return messages.CommandResult{Failure: "the workspace cannot be used: " + err.Error()}
	}
	return RunProgram(ctx, shell)
}

// RunProgram is [Run] for a program that the caller has prepared with the same ctx.
func RunProgram(ctx context.Context, program *exec.Cmd) messages.CommandResult {
	stdout, stderr, err := runInGroup(ctx, program)
	stdoutRoom, stderrRoom := share(messages.MaxOutputBytes, stdout.size(), stderr.size())
	return messages.CommandResult{
		Stdout:  stdout.text(stdoutRoom),
		Stderr:  stderr.text(stderrRoom),
		Failure: describe(err),
	}
}

// Environment is the node's environment without its secrets.
func Environment(settings *messages.Settings) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "PIPPA_KEY" || slices.Contains(settings.SecretEnv, name)
	})
}

func runInGroup(ctx context.Context, shell *exec.Cmd) (stdout, stderr *output, err error) {
	stdout, stderr = &output{}, &output{}
	outPipe, err := openPipe(stdout)
	if err != nil {
		return stdout, stderr, err
	}
	defer outPipe.finish()
	errPipe, err := openPipe(stderr)
	if err != nil {
		return stdout, stderr, err
	}
	defer errPipe.finish()

	shell.Stdout, shell.Stderr = outPipe.writer, errPipe.writer
	// A new session is a new group that also has no terminal to prompt on.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGTERM) }
	shell.WaitDelay = gracePeriod
	err = shell.Run()
	if ctx.Err() != nil && shell.Process != nil {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL)
	}
	return stdout, stderr, err
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitNotFound {
		return fmt.Sprintf("%v: a program was not found on PATH=%s", err, os.Getenv("PATH"))
	}
	return err.Error()
}

// share splits room between two outputs. Each may have half, and what the other leaves.
func share(room, first, second int) (int, int) {
	forSecond := min(second, max(room/2, room-first))
	return room - forSecond, forSecond
}
