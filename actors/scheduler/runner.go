package scheduler

import (
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/actors/kit"
	"github.com/pippa-runtime/pippa/internal/rules/outcome"
	"github.com/pippa-runtime/pippa/messages"
)

const (
	// turnMargin makes a turn's deadline come before the run's, so that the turn records the real cause.
	turnMargin = time.Second
	// stopTimeout is how long stopped work has to hand back its partial result.
	stopTimeout   = 5 * time.Second
	queueTimeout  = time.Minute
	askAgainAfter = 500 * time.Millisecond
)

// runner carries out one run: first snapshot, watch, precheck, action, second snapshot. It writes nothing.
type runner struct {
	*kit.Self
	run     messages.Run
	context outcome.Context
	// lostTo is the crash or panic that cut the run off, or empty for a run that is just starting.
	lostTo messages.FailureKind

	// interrupt asks the command or turn that is under way to stop. It is nil when none is.
	interrupt func()
	// stoppedAs is the run's outcome once it has timed out or been cancelled.
	stoppedAs *outcome.Work
	finishing bool
}

// What a runner tells the scheduler.
type (
	// firstSnapshot is the queue before the work. The runner waits for snapshotSaved.
	firstSnapshot struct {
		job      messages.JobID
		snapshot messages.Snapshot
	}
	// workEnded is a runner's last message. after is nil unless there was a first snapshot.
	workEnded struct {
		job   messages.JobID
		work  outcome.Work
		after *messages.Snapshot
	}
)

// What the scheduler tells a runner.
type (
	// snapshotSaved says that the first snapshot is on disk.
	snapshotSaved struct{}
	// stopWork ends the run early, with this outcome.
	stopWork struct{ as outcome.Work }
)

func (r *runner) job() messages.Job { return *r.run.Definition }

func (r *runner) Start() {
	job := r.job()
	limit := job.TimeLimit().Std()
	if job.Action() == messages.DoPrompt {
		limit += turnMargin
	}
	r.Deadline(limit, func() { r.stop(outcome.TimedOut(job)) })
	switch {
	case r.lostTo != "" && job.Action() == messages.DoPrompt:
		r.takeTurn(func() messages.Request[messages.Turn] {
			return &messages.AwaitTurn{Conversation: job.ID.Conversation(), ID: messages.TurnID(r.run.ID)}
		})
	case r.lostTo != "":
		r.finish(outcome.Lost(r.lostTo))
	case job.Queue != "" && r.run.Queue == nil:
		r.readQueue(func(before messages.Snapshot) {
			if !r.finishing {
				r.run.Queue = &messages.QueueCheck{Before: before}
				r.SendParent(firstSnapshot{job.ID, before})
			}
		})
	default:
		r.watch()
	}
}

func (r *runner) Receive(message any) {
	switch message := message.(type) {
	case stopWork:
		r.stop(message.as)
	case snapshotSaved:
		if !r.finishing {
			r.watch()
		}
	case watchCompared:
		r.afterWatch(message)
	}
}

func (r *runner) precheck() {
	if r.job().Precheck == "" {
		r.act()
		return
	}
	r.command(r.job().Precheck, true, func(work outcome.Work) {
		r.context.Precheck = work.Answer
		switch {
		case work.Failure != "":
			r.finish(work)
		case strings.TrimSpace(work.Answer) == "" && len(r.context.Answers) == 0:
			r.finish(outcome.Work{NothingToDo: true, Stderr: work.Stderr})
		default:
			r.act()
		}
	})
}

func (r *runner) act() {
	switch job := r.job(); job.Action() {
	case messages.DoCommand:
		r.command(job.Command, false, r.finish)
	case messages.DoRemind:
		r.finish(outcome.Reminder(job, r.context.Input))
	case messages.DoExpect:
		r.finish(outcome.Broken(messages.FailCancelled, "the job no longer has an action"))
	case messages.DoPrompt:
		spec := outcome.Turn(job, r.run.ID, r.context, r.Settings())
		r.takeTurn(func() messages.Request[messages.Turn] { return &messages.SubmitTurn{Spec: spec, Wait: true} })
	}
}

func (r *runner) command(line string, precheck bool, done func(outcome.Work)) {
	command := messages.Command{Line: line, Precheck: precheck, Input: r.context.Input.Stdin()}
	r.execute(command, func(result messages.CommandResult) outcome.Work { return outcome.OfCommand(result, precheck) }, done)
}

// execute runs one of the job's commands, and has judge say what its result comes to.
func (r *runner) execute(command messages.Command, judge func(messages.CommandResult) outcome.Work, done func(outcome.Work)) {
	// Killing the command must not drop its result, which holds what it printed before it hung.
	killable := func(command messages.Command, report func(messages.CommandResult)) messages.Cancel {
		kill := r.World.Command(command, report)
		r.interrupt = kill
		return kill
	}
	command.Job, command.Run, command.Answers = r.run.Job, r.run.ID, r.context.AnswersJSON()
	command.Secrets = strings.Join(r.job().Secrets, " ")
	kit.Call(r.Self, killable, command, func(result messages.CommandResult) {
		// The run's own command may have ended just before it was to be stopped. Its result then stands.
		if result.Finished && !command.Precheck && !command.Watch {
			r.stoppedAs = nil
		}
		r.interrupt = nil
		done(r.unlessStopped(judge(result)))
	})
}

// takeTurn asks until it learns how the run's turn ended. The turn's id makes asking twice harmless.
func (r *runner) takeTurn(request func() messages.Request[messages.Turn]) {
	r.interrupt = func() {
		r.Send(messages.Conversations, &messages.CancelTurn{Conversation: r.run.Job.Conversation(), ID: messages.TurnID(r.run.ID)})
	}
	kit.Ask(r.Self, messages.Conversations, request(), func(turn messages.Turn, err error) {
		switch refusal := messages.RefusalOf(err); {
		case err == nil && turn.State == messages.TurnDone:
			r.finish(outcome.OfTurn(turn))
		case err == nil && turn.Failure == messages.FailTimeout:
			r.finish(outcome.OfTurn(turn).As(outcome.TimedOut(r.job())))
		case err == nil:
			r.finish(r.unlessStopped(outcome.OfTurn(turn)))
		case refusal == messages.Unavailable:
			r.After(askAgainAfter, func() {
				if r.stoppedAs == nil {
					r.takeTurn(request)
				} else {
					r.interrupt()
				}
			})
		case refusal == messages.NotFound && r.lostTo != "":
			r.finish(outcome.Lost(r.lostTo))
		default:
			r.finish(outcome.Broken(messages.FailLimit, err.Error()))
		}
	})
}

func (r *runner) stop(as outcome.Work) {
	if r.finishing || r.stoppedAs != nil {
		return
	}
	r.stoppedAs = &as
	if r.interrupt == nil {
		r.finish(as)
		return
	}
	r.interrupt()
	r.Deadline(stopTimeout, func() { r.finish(as) })
}

func (r *runner) unlessStopped(work outcome.Work) outcome.Work {
	if r.stoppedAs == nil {
		return work
	}
	return work.As(*r.stoppedAs)
}

// finish ends the run. It reads the queue again even after a failure, since failed work may have left drafts.
func (r *runner) finish(work outcome.Work) {
	if r.finishing {
		return
	}
	r.finishing = true
	if r.run.Queue == nil {
		r.SendParent(workEnded{job: r.run.Job, work: work})
		return
	}
	r.readQueue(func(after messages.Snapshot) { r.SendParent(workEnded{r.run.Job, work, &after}) })
}

func (r *runner) readQueue(done func(messages.Snapshot)) {
	queue, defined := r.Settings().Queues[r.job().Queue]
	if !defined {
		done(messages.Snapshot{Error: "it is no longer under queues in pippa.yaml"})
		return
	}
	var stopWaiting messages.Cancel
	stopReading := kit.Call(r.Self, r.World.Queue, queue, func(snapshot messages.Snapshot) {
		stopWaiting()
		done(snapshot)
	})
	stopWaiting = r.Deadline(queueTimeout, func() {
		stopReading()
		done(messages.Snapshot{Error: "it did not answer within a minute"})
	})
}
