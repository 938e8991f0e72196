// Package command runs shell commands, each in a session of its own and with
// only the secrets that it may have.
package command

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pippa-runtime/pippa/internal/rules/mask"
	"github.com/pippa-runtime/pippa/messages"
)

// exitNotFound is the shell's status for a program that it could not find.
const exitNotFound = 127

// afterNote starts a line only once the node has noted its session, so that no crash leaves a command that nobody knows of.
const afterNote = `read -r _ <&3 && exec /bin/sh -c "$1" 3<&-`

// AwaitNote does the same at the start of a line for [RunNoted].
const AwaitNote = "read -r _ <&3 || exit; exec 3<&-; "

// Run runs a line with /bin/sh in the workspace. It returns when the shell
// exits, even if a child still holds its output. Ending ctx ends the whole session.
func Run(ctx context.Context, settings *messages.Settings, command messages.Command) messages.CommandResult {
	return new(Live).Run(ctx, settings, command)
}

// Run is [Run] for a command that others may follow.
func (l *Live) Run(ctx context.Context, settings *messages.Settings, command messages.Command) messages.CommandResult {
	environment, err := environmentFor(settings, command.SecretNames())
	if err != nil {
		return messages.CommandResult{Failure: err.Error()}
	}
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", afterNote, "sh", command.Line)
	environment = append(environment, "PWD="+settings.Workspace)
	shell.Dir, shell.Env = settings.Workspace, environment
	if command.Input != "" {
		shell.Stdin = strings.NewReader(command.Input)
	}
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
	printed := newTranscript(mask.Of(settings, os.Getenv, command.SecretNames()...))
	if command.Run != "" && !command.Precheck && !command.Watch {
		l.byRun.Store(command.Run, printed)
		defer l.byRun.Delete(command.Run)
	}
	return runNoted(shell, printed, settings.DataDir)
}

// RunNoted is [RunProgram] for a shell whose line starts with [AwaitNote]. If the node dies, its next start ends the shell.
func RunNoted(shell *exec.Cmd, dataDir string) messages.CommandResult {
	return runNoted(shell, newTranscript(mask.Mask{}), dataDir)
}

// runNoted keeps a note of the shell's session while it runs, for [EndLeftovers].
func runNoted(shell *exec.Cmd, printed *transcript, dataDir string) messages.CommandResult {
	waiting, noted, err := os.Pipe()
	if err != nil {
		return messages.CommandResult{Failure: err.Error()}
	}
	mark := rand.Text()
	path := filepath.Join(dataDir, runningDir, mark)
	defer func() { _, _, _ = waiting.Close(), noted.Close(), os.Remove(path) }()
	shell.ExtraFiles, shell.Env = []*os.File{waiting}, append(shell.Env, markVariable+"="+mark)
	return runInSession(shell, printed, func() {
		if dataDir != "" {
			// A full disk must not stop the job that would clear it.
			_ = writeNote(path, shell.Process.Pid)
		}
		_, _ = noted.WriteString("\n")
	})
}

// RunProgram is [Run] for a program that the caller has prepared with a context. It also ends what the program left running.
func RunProgram(program *exec.Cmd) messages.CommandResult {
	result := runInSession(program, newTranscript(mask.Mask{}), func() {})
	if program.Process != nil {
		endSession(program.Process.Pid)
	}
	return result
}

func runInSession(program *exec.Cmd, printed *transcript, started func()) messages.CommandResult {
	pipes, err := openPipes(&printed.stdout, &printed.stderr)
	if err != nil {
		return messages.CommandResult{Failure: err.Error()}
	}
	program.Stdout, program.Stderr = pipes.stdout, pipes.stderr
	// A new session also has no terminal to prompt on.
	program.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stopped := false
	program.Cancel = func() error {
		if _, alive := findProcess(program.Process.Pid); !alive {
			return os.ErrProcessDone
		}
		stopped = true
		endSession(program.Process.Pid)
		return nil
	}
	program.WaitDelay = gracePeriod
	err = program.Start()
	if err == nil {
		started()
		err = program.Wait()
	}
	pipes.finish()
	result := printed.end()
	result.Failure, result.Finished = describe(err), program.ProcessState != nil && !stopped
	return result
}

// Environment is the node's environment without the secrets that the config names.
func Environment(settings *messages.Settings) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "PIPPA_KEY" || slices.Contains(settings.SecretEnv, name)
	})
}

// WithoutSecrets is [Environment] less all that secrets.env set.
func WithoutSecrets(settings *messages.Settings) []string {
	return slices.DeleteFunc(Environment(settings), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(settings.FileSecrets, name)
	})
}

// environmentFor gives a command that lists its secrets those, and no others.
func environmentFor(settings *messages.Settings, secrets []string) ([]string, error) {
	if len(secrets) == 0 {
		return Environment(settings), nil
	}
	environment := WithoutSecrets(settings)
	for _, name := range secrets {
		value, set := os.LookupEnv(name)
		switch {
		case name == messages.NoSecrets:
		case set:
			environment = append(environment, name+"="+value)
		default:
			return nil, fmt.Errorf("the secret %s is not set; add it to secrets.env and restart the node", name)
		}
	}
	return environment, nil
}

func describe(err error) string {
	// The delay only shows that a child which was left running has not read its input.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return ""
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitNotFound {
		return fmt.Sprintf("%v: a program was not found on PATH=%s", err, os.Getenv("PATH"))
	}
	return err.Error()
}
