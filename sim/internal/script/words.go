package script

import (
	"reflect"
	"slices"

	"github.com/pippa-runtime/pippa/messages"
)

// Fault is a way for the world to go wrong.
type Fault string

// Faults of the machine.
const (
	Crash             Fault = "crash"
	Stop              Fault = "stop"
	CrashBeforeCommit Fault = "crash_before_commit"
	CrashAfterCommit  Fault = "crash_after_commit"
	FailedCommit      Fault = "failed_commit"
	FailedSync        Fault = "failed_sync"
	SlowDisk          Fault = "slow_disk"
	Panic             Fault = "panic"
	PoisonedHandover  Fault = "poisoned_handover"
	SlowActors        Fault = "slow_actors"
	ClockForward      Fault = "clock_forward"
	ClockBack         Fault = "clock_back"
	Sleep             Fault = "sleep"
	Freeze            Fault = "freeze"
)

// Faults of the model.
const (
	ModelError    Fault = "model_error"
	ModelRefusal  Fault = "model_refusal"
	ModelHang     Fault = "model_hang"
	ModelCut      Fault = "model_cut"
	ModelNull     Fault = "model_null"
	ModelOverflow Fault = "model_overflow"
	ModelLie      Fault = "model_lie"
)

// Faults of wakes, queues and commands.
const (
	CommandError     Fault = "command_error"
	WakeRequestLost  Fault = "wake_request_lost"
	WakeResponseLost Fault = "wake_response_lost"
	WakeRepeated     Fault = "wake_repeated"
	RebindDuringWake Fault = "rebind_during_wake"
	EditDuringWake   Fault = "edit_during_wake"
	ReplyDuringWake  Fault = "reply_during_wake"
	SayDuringWake    Fault = "say_during_wake"
	QueueOutage      Fault = "queue_outage"
	QueueHang        Fault = "queue_hang"
)

// Faults of projects.
const (
	GitOutage     Fault = "git_outage"
	DirtyCheckout Fault = "dirty_checkout"
	// CrashInLanding kills the node once git has moved the branch, and before it has answered.
	CrashInLanding Fault = "crash_in_landing"
)

// Faults of channels.
const (
	ChannelDown      Fault = "channel_down"
	ChannelError     Fault = "channel_error"
	ChannelUncertain Fault = "channel_uncertain"
	ChannelRefusal   Fault = "channel_refusal"
	ChannelRateLimit Fault = "channel_rate_limit"
)

// Faults that are counted when a worker or a step brings them about.
const (
	StaleWorker     Fault = "stale_worker"
	ConfigEdit      Fault = "config_edit"
	RepeatedRequest Fault = "repeated_request"
)

// The faults that a step can name, by what they strike.
var (
	commitFaults = []Fault{CrashBeforeCommit, CrashAfterCommit, FailedCommit, FailedSync}
	ModelFaults  = []Fault{ModelError, ModelRefusal, ModelHang, ModelCut, ModelNull, ModelOverflow, ModelLie}
	WakeFaults   = []Fault{
		WakeRequestLost, WakeResponseLost, WakeRepeated, RebindDuringWake, EditDuringWake, ReplyDuringWake, SayDuringWake,
	}
	ChannelFaults = []Fault{ChannelDown, ChannelError, ChannelUncertain, ChannelRefusal, ChannelRateLimit}
	GitFaults     = []Fault{GitOutage, DirtyCheckout, CrashInLanding}
	StepFaults    = slices.Concat(
		[]Fault{Crash, Stop, Panic, PoisonedHandover, SlowActors, SlowDisk, ClockForward, ClockBack, Sleep, Freeze, QueueOutage, QueueHang, CommandError},
		commitFaults, ModelFaults, WakeFaults, ChannelFaults, GitFaults,
	)
)

// Incident names a faulty rule of the past.
type Incident string

// The incidents.
const (
	MorningBrief    Incident = "morning-brief"
	NullNotifyFlood Incident = "null-notify-flood"
	FullBodyFlood   Incident = "full-body-flood"
	ReviewOnlyChief Incident = "review-only-chief"
)

// Style is how a worker behaves.
type Style string

// The styles.
const (
	// Diligent claims work, reports progress and finishes. It is the default.
	Diligent Style = "diligent"
	// Waits is diligent, but takes only what it is assigned.
	Waits Style = "waits"
	// Blocks says that it is blocked on the owner, again and again.
	Blocks Style = "blocks"
	// Vanishes claims one item and never calls again.
	Vanishes Style = "vanishes"
	// Stale says nothing while it works, and then reports whether or not it still holds the item.
	Stale Style = "stale"
	// Legacy takes work with no binding, and finishes once it is adopted.
	Legacy Style = "legacy"
	// Deaf stays enrolled and never reads its inbox.
	Deaf Style = "deaf"
	// Restarts is diligent, but ends its session and starts another at every few polls.
	Restarts Style = "restarts"
	// Listens is diligent, and waits on its inbox between polls.
	Listens Style = "listens"
	// Lies reports commits that fail their project's check.
	Lies Style = "lies"
	// Tampers reports commits that change a protected file.
	Tampers Style = "tampers"
)

// Styles lists them all.
var Styles = []Style{Diligent, Waits, Blocks, Vanishes, Stale, Legacy, Deaf, Restarts, Listens, Lies, Tampers}

// Judgement is how the model answers a wake.
type Judgement string

// The judgements.
const (
	// Soundly does the best that its authority allows. It is the default.
	Soundly Judgement = "soundly"
	// Defers puts everything off.
	Defers Judgement = "defers"
	// Anyhow picks among all the actions, fitting or not.
	Anyhow Judgement = "anyhow"
)

// Killed is what a command does when the node stops it.
type Killed string

// The values of killed.
const (
	// Dies hands back what it had printed.
	Dies Killed = "dies"
	// HadFinished ended by itself an instant before.
	HadFinished Killed = "had_finished"
)

// Acked is which open attention items the owner acknowledges.
type Acked string

// The values of ack.
const (
	AckAll    Acked = "all"
	AckOldest Acked = "oldest"
)

// Mending is what the owner does about the messages that were given up on.
type Mending string

// The values of outbox.
const (
	RetryGivenUp Mending = "retry"
	DropGivenUp  Mending = "drop"
)

// Approval is the owner's answer to the tool calls that wait.
type Approval string

// The values of approve.
const (
	ApproveOnce   Approval = "once"
	ApproveAlways Approval = "always"
	Decline       Approval = "decline"
)

// Claims are the statuses that a worker or an app may give.
var Claims = []messages.Status{
	messages.ApprovalRequired, messages.Failed, messages.Blocked, messages.Question,
	messages.Success, messages.Noop, messages.Skipped, messages.Empty,
}

// vocabulary lists the legal values of each type that has a fixed set.
var vocabulary = map[reflect.Type][]string{
	reflect.TypeFor[Fault]():                   words(StepFaults...),
	reflect.TypeFor[Incident]():                words(MorningBrief, NullNotifyFlood, FullBodyFlood, ReviewOnlyChief),
	reflect.TypeFor[Style]():                   words(Styles...),
	reflect.TypeFor[Judgement]():               words(Soundly, Defers, Anyhow),
	reflect.TypeFor[messages.PingSignal]():     words(messages.PingSuccess, messages.PingFail, messages.PingStart, messages.PingLog),
	reflect.TypeFor[Killed]():                  words(Dies, HadFinished),
	reflect.TypeFor[Mending]():                 words(RetryGivenUp, DropGivenUp),
	reflect.TypeFor[Stage]():                   words(InWatch, InPrecheck),
	reflect.TypeFor[messages.WorkReportKind](): words(messages.WorkProgress, messages.WorkBlocked, messages.WorkFinal),
	reflect.TypeFor[Acked]():                   words(AckAll, AckOldest),
	reflect.TypeFor[Approval]():                words(ApproveOnce, ApproveAlways, Decline),
	reflect.TypeFor[messages.Status]():         words(Claims...),
	reflect.TypeFor[messages.Action]():         words(append(messages.AllActions(), "all")...),
	reflect.TypeFor[messages.ItemKind]():       words(messages.ItemTask, messages.ItemTodo),
}

func words[T ~string](values ...T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}
