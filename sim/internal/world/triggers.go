package world

import (
	"cmp"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
	"github.com/pippa-runtime/pippa/sim/internal/machine"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

// token is that of the job's address, if it has one of this kind. The HTTP edge makes the same check.
func (w *World) token(job messages.JobID, hook bool) (token messages.Token) {
	w.look(func(store persistence.Reader) {
		if record := persistence.Jobs.GetOrZero(store, job); record.Job.Hook == hook {
			token = record.Token
		}
	})
	return token
}

func (w *World) deliver(cue script.Cue) {
	job, id := cue.Hook.Job, w.next()
	body := cmp.Or(numbered(cue.Hook.Body, cue.Number), "Delivery "+id+"; $(reboot)")
	w.check.HookSent(body)
	w.perhapsTwice(cue, func() {
		insist(w, messages.Scheduler,
			func() messages.Request[messages.HookAccepted] {
				return &messages.DeliverHook{Job: job, Token: w.token(job, true), IDs: []string{id}, Body: []byte(body)}
			},
			func(accepted messages.HookAccepted) { w.check.HookAcknowledged(accepted.ID, body) })
	})
}

func (w *World) ping(step *script.Ping) {
	ping := messages.Ping{Signal: cmp.Or(step.Signal, messages.PingSuccess), Body: step.Body}
	acknowledged := w.check.PingSent(step.Job, ping.Signal)
	w.kernel.Record("ping", string(step.Job)+"/"+string(ping.Signal))
	machine.Request(w.node, messages.Scheduler, &messages.SendPing{Job: step.Job, Token: w.token(step.Job, false), Ping: ping},
		func(_ struct{}, err error) {
			if err == nil {
				acknowledged()
			}
		})
}

// watch answers a job's watch. With no script, its text never changes.
func (w *World) watch(command messages.Command, done func(messages.CommandResult)) messages.Cancel {
	if kill, passed := w.passOver(command, done); passed {
		return kill
	}
	answer := w.commandAnswer(command, find(w.scenario.Commands, "", command.Line))
	result := resultOf(answer)
	// The text of one that fails is its error. Exit status 1 with none is an answer.
	if answer.Exit != 0 {
		result.Stdout, result.Stderr = "", result.Stdout
	}
	return w.answerLater(w.strike(answer.Fault), answer.Takes, func() {
		if answer.Exit == 0 || answer.Exit == 1 && result.Stderr == "" {
			w.check.WatchSaid(command.Run, result.Stdout)
		}
		done(result)
	})
}
