package world

import (
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

func (w *World) command(command messages.Command, done func(messages.CommandResult)) messages.Cancel {
	w.kernel.Record("command", command)
	w.check.CommandStarted(command)
	if command.Watch {
		return w.watch(command, done)
	}
	names := []string{command.Line, string(command.Job), ""}
	if command.Precheck {
		names = names[:1]
	}
	lines := find(w.scenario.Commands, "", names...)
	answer := w.commandAnswer(command, lines)
	if !command.Precheck {
		w.tally.AddFor(command.Job, "commands", 1)
	} else if lines == nil && w.past.jobs[command.Job] == nil {
		answer.Text = "There is something to do."
	}
	w.touchQueues(answer, command.Run)
	return w.execute(answer, func(result messages.CommandResult) {
		switch {
		case result.Failure != "":
		case command.Precheck:
			w.check.PrecheckSaid(command.Run, result.Stdout)
		default:
			w.check.WorkerSaid(command.Run, result.Stdout)
		}
		done(result)
	})
}

// watch answers a job's watch. With no script, its text never changes.
func (w *World) watch(command messages.Command, done func(messages.CommandResult)) messages.Cancel {
	if kill, passed := w.passOver(command, done); passed {
		return kill
	}
	answer := w.commandAnswer(command, find(w.scenario.Commands, "", command.Line))
	// The text of one that fails is its error. Exit status 1 with none is an answer.
	if answer.Exit != 0 {
		answer.Text, answer.Receipt, answer.Stderr = "", "", spoken(answer)
	}
	return w.execute(answer, func(result messages.CommandResult) {
		if result.Failure == "" && !result.StdoutCut || result.Failure == "exit status 1" && result.Stderr == "" {
			w.check.WatchSaid(command.Run, result.Stdout)
		}
		done(result)
	})
}

func (w *World) commandAnswer(command messages.Command, lines *script.Script) script.Answer {
	answer, recorded := w.pastCommand(command)
	if !recorded {
		answer = w.answer(lines)
	}
	if w.strike("", script.CommandError) != "" {
		return script.Answer{Text: "Network is unreachable", Exit: 1}
	}
	return answer
}

// execute lets a command take its time, and returns what kills it.
func (w *World) execute(answer script.Answer, done func(messages.CommandResult)) messages.Cancel {
	result, over := w.resultOf(answer), false
	cancel := w.answerLater(w.strike(answer.Fault), answer.Takes, func() {
		over = true
		done(result)
	})
	return func() {
		cancel()
		if over || answer.Killed == "" || !w.node.Running() {
			return
		}
		over = true
		if answer.Killed == script.Dies {
			result.Failure, result.Finished = "signal: terminated", false
		}
		w.kernel.After(0, func() { done(result) })
	}
}

// resultOf treats what a command prints as the node's own runner does.
func (w *World) resultOf(answer script.Answer) messages.CommandResult {
	stdout, both := spoken(answer), spoken(answer)
	if answer.Stderr != "" {
		both = strings.TrimPrefix(stdout+"\n"+answer.Stderr, "\n")
	}
	result := messages.CommandResult{
		Stdout: w.secrets.Text(terminal.Strip(stdout)), Stderr: w.secrets.Text(terminal.Strip(answer.Stderr)),
		Output: terminal.ShowMasked(both, w.secrets.Text), StdoutCut: answer.Cut, Finished: true,
	}
	if answer.Exit != 0 {
		result.Failure = fmt.Sprintf("exit status %d", answer.Exit)
	}
	return result
}
