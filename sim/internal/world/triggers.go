package world

import (
	"cmp"
	"strconv"

	"github.com/pippa-runtime/pippa/internal/rules/terminal"
	"github.com/pippa-runtime/pippa/internal/rules/trigger"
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
	job, id := cue.Hook.Job, cmp.Or(cue.Hook.ID, w.next())
	posted := messages.DeliverHook{Body: []byte(cmp.Or(numbered(cue.Hook.Body, cue.Number), "Delivery "+id+"; $(reboot)"))}
	w.secrets.In(&posted)
	body := string(posted.Body)
	w.check.HookSent(body)
	w.perhapsTwice(cue, func() {
		insist(w, messages.Scheduler,
			func() messages.Request[messages.HookAccepted] {
				return &messages.DeliverHook{Job: job, Token: w.token(job, true), IDs: []string{id}, Body: []byte(body)}
			},
			func(accepted messages.HookAccepted) {
				// An id that the scenario gives may have come before, with another body.
				if cue.Hook.ID == "" || !accepted.Repeated {
					w.check.HookAcknowledged(accepted.ID, body)
				}
			})
	})
}

// rotate asks for a new address. A sender that has not heard of it then uses the old one.
func (w *World) rotate(job messages.JobID) {
	hook, ping, answered := w.token(job, true), w.token(job, false), w.check.Rotating(job)
	insist(w, messages.Scheduler,
		func() messages.Request[messages.JobRecord] { return &messages.RotateToken{ID: job} },
		func(record messages.JobRecord) {
			answered(record)
			wrong(messages.Scheduler, "a delivery to an old address", &messages.DeliverHook{Job: job, Token: hook})(w)
			wrong(messages.Scheduler, "a ping of an old address", &messages.SendPing{Job: job, Token: ping, Ping: messages.Ping{Signal: messages.PingLog}})(w)
		})
}

func (w *World) ping(step *script.Ping) {
	// A scenario's signal and exit were checked when it was read.
	ping := messages.Ping{Signal: step.Signal}
	if step.Signal == "" {
		ping, _ = trigger.ReadPing(strconv.Itoa(step.Exit))
	}
	ping.Body = terminal.ShowMasked(step.Body, w.secrets.Text)
	acknowledged := w.check.PingSent(step.Job, ping.Signal)
	w.kernel.Record("ping", string(step.Job)+"/"+string(ping.Signal))
	sent := &messages.SendPing{Job: step.Job, Token: w.token(step.Job, false), Ping: ping}
	machine.Request(w.node, messages.Scheduler, sent, func(answer struct{}, err error) {
		if err == nil {
			w.check.Accepted(sent, answer)
			acknowledged()
		}
	})
}
