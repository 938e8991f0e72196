package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/messages"
)

const receiptMarker = "CRON_OUTCOME:"

type scheduler struct {
	jobs map[messages.JobID]*job
	// jobOrder keeps audits in a fixed order.
	jobOrder []*job
	runs     map[messages.RunID]*run
	liveRuns []*run

	triggers
	jobRecords
	baselines map[messages.JobID]messages.WatchBaseline
	pings     map[messages.JobID]*pings
	// deaf lists when the node came back from being down or asleep, since the clock last stepped, which was at steppedAt.
	deaf      []time.Time
	steppedAt time.Duration
}

func newScheduler() scheduler {
	return scheduler{
		jobs: map[messages.JobID]*job{}, runs: map[messages.RunID]*run{}, triggers: newTriggers(), jobRecords: newJobRecords(),
		baselines: map[messages.JobID]messages.WatchBaseline{}, pings: map[messages.JobID]*pings{},
	}
}

type run struct {
	messages.Run
	// job is the definition that the run started with.
	job messages.Job
	// born and decided are the commits that made it and gave it its outcome.
	born, decided int
	// startedIn is the commit that marked it as running.
	startedIn int
	commands  map[bool]int
	// said is the last thing that its worker answered.
	said *string
	// nothingToDo means that its precheck printed nothing.
	nothingToDo bool
	told        int
	notified    []messages.Channel
	look
	briefing
}

func (r *run) standsAlone() bool {
	return r.job.Remind != "" && r.Status == "question" || r.Queue != nil && r.Queue.NewDrafts > 0
}

// matter is the same for two runs of one status that are about the same thing.
func (r *run) matter() string {
	if r.Failure != "" {
		return "broke: " + string(r.Failure)
	}
	if r.said != nil && (r.Status == "failed" || r.Status == "blocked") {
		return cmp.Or(string(readReceipt(*r.said).Key), r.Summary)
	}
	return r.Summary
}

type receipt struct {
	Status  messages.Status `json:"status"`
	Summary string          `json:"summary"`
	Key     receiptKey      `json:"key"`
	present bool
}

// receiptKey is any JSON value, as it was written.
type receiptKey string

func (k *receiptKey) UnmarshalJSON(value []byte) error {
	*k = receiptKey(strings.Trim(string(value), `"`))
	return nil
}

func readReceipt(answer string) receipt {
	answer = strings.TrimSpace(answer)
	last := strings.Trim(answer[strings.LastIndex(answer, "\n")+1:], " \t*`")
	var read receipt
	last, read.present = strings.CutPrefix(last, strings.TrimSuffix(receiptMarker, ":"))
	if !read.present {
		return receipt{Status: "unknown"}
	}
	last, hasColon := strings.CutPrefix(last, ":")
	err := json.Unmarshal([]byte(strings.Trim(last, " \t*`")), &read)
	read.Status = messages.Status(strings.ToLower(strings.TrimSpace(string(read.Status))))
	quiet := slices.Contains([]messages.Status{"success", "noop", "skipped", "empty"}, read.Status)
	if err != nil || !hasColon || !quiet && (!actionable(read.Status) || strings.TrimSpace(read.Summary) == "") {
		read.Status = "unknown"
	}
	return read
}

// CommandStarted checks a command as it reaches the world.
func (c *Checker) CommandStarted(command messages.Command) {
	started := c.runs[command.Run]
	if started == nil || started.State != messages.RunRunning {
		c.Fail(SlotOnce, "a command of %s started before its run was on disk as running", command.Job)
		return
	}
	c.checkInputOfCommand(started, command)
	if command.Watch {
		return
	}
	c.checkMayAct(started)
	c.checkAnswersOfCommand(command)
	if started.commands == nil {
		started.commands = map[bool]int{}
	}
	started.commands[command.Precheck]++
	if !command.Precheck && started.commands[false] > 1 {
		c.Fail(SlotOnce, "the command of %s ran twice", command.Run)
	}
}

func (c *Checker) checkJobTurn(record messages.Turn) {
	switch started := c.runs[record.Run]; {
	case started == nil || string(record.ID) != string(record.Run):
		c.Fail(SlotOnce, "turn %s in %s is not the one turn of a run that is on disk", record.ID, record.Conversation)
	case started.nothingToDo && !c.ownerWrote[record.Conversation]:
		c.Fail(NoIdleModelCall, "%s of %s takes a turn, and its precheck printed nothing", started.ID, started.Job)
	case started.State.Live():
		c.checkMayAct(started)
		c.checkInputOfTurn(started, record)
		c.checkPrompt(started, record)
	}
}

// PrecheckSaid notes what a run's precheck printed.
func (c *Checker) PrecheckSaid(id messages.RunID, output string) {
	if working := c.runs[id]; working != nil {
		working.nothingToDo, working.prechecked = strings.TrimSpace(output) == "", output
	}
}

// WorkerSaid notes the whole answer of a run's model or command.
func (c *Checker) WorkerSaid(id messages.RunID, answer string) {
	if working := c.runs[id]; working != nil && working.State.Live() {
		working.said = &answer
	}
}

// RunAcknowledged checks the answer to a request for a run.
func (c *Checker) RunAcknowledged(answer messages.Run) {
	if c.runs[answer.ID] == nil {
		c.Fail(AcknowledgedSurvives, "%s was acknowledged before it was on disk", answer.ID)
	}
}

// checkRuns returns the runs that have a new state.
func (c *Checker) checkRuns(records []messages.Run) (moved []*run) {
	var fresh []*run
	for _, record := range records {
		known := c.runs[record.ID]
		if known == nil {
			known = &run{born: c.commits, Run: messages.Run{State: messages.RunWaiting}}
			c.runs[record.ID], c.liveRuns, fresh = known, append(c.liveRuns, known), append(fresh, known)
		}
		was := known.Run
		known.Run = record
		c.checkProgress(known, was)
		if was.ID == "" || was.State != record.State {
			moved = append(moved, known)
		}
	}
	c.checkClaims(fresh)
	return moved
}

func (c *Checker) checkProgress(now *run, was messages.Run) {
	if !was.State.Live() && (now.State.Live() || now.Status != was.Status) {
		c.Fail(SlotOnce, "%s had ended %s, and is now %s %s", now.ID, was.Status, now.State, now.Status)
	}
	if was.State == messages.RunWaiting {
		if now.Definition != nil {
			now.job = *now.Definition
		}
		c.checkStart(now, was)
	}
	if was.State.Live() && !now.State.Live() {
		now.decided = c.commits
		c.checkOutcome(now)
	}
	if now.Expired && !was.Expired {
		c.checkExpiry(now.Run)
	}
	if now.State.Ended() {
		c.liveRuns = slices.DeleteFunc(c.liveRuns, func(live *run) bool { return live == now })
	}
}

func (c *Checker) checkExpiry(expired messages.Run) {
	if !expired.Status.Actionable() {
		return
	}
	if c.settings().KeepFailedOutput == 0 || c.items[expired.Attention].State == messages.AttentionOpen {
		c.Fail(OutputKept, "%s ended %s, and its output expired with no keep_failed_output or while its item was open", expired.ID, expired.Status)
	}
}

func (c *Checker) checkStart(starting *run, was messages.Run) {
	if defined := c.jobs[starting.Job]; starting.State == messages.RunMissed && was.ID != "" && defined != nil {
		defined.giveUp(starting.Run)
	}
	if starting.State != messages.RunRunning {
		return
	}
	starting.startedIn = c.commits
	c.checkNotPaused(starting)
	for _, other := range c.liveRuns {
		if other.State == messages.RunRunning && other != starting && other.Job == starting.Job {
			c.Fail(RunsBounded, "%s of %s started while %s was running", starting.ID, starting.Job, other.ID)
		}
	}
	if running, limit := c.running(), c.settings().MaxConcurrentRuns; running > limit {
		c.Fail(RunsBounded, "%d runs are running, and the limit is %d", running, limit)
	}
}

// checkOutcome compares the run's status with what its worker really said and did.
func (c *Checker) checkOutcome(ended *run) {
	if ended.Failure != "" && ended.Failure != messages.FailCancelled && ended.Status != "failed" {
		c.Fail(TrueOutcome, "%s broke (%s), and ended %s", ended.ID, ended.Failure, ended.Status)
	}
	news := c.settleDrafts(ended)
	if ended.Failure != "" || ended.job.Expect || ended.State == messages.RunSkipped || ended.State == messages.RunMissed {
		return
	}
	if ended.job.Remind != "" && ended.Status == "question" {
		c.checkMayAct(ended)
	} else if ended.said == nil && !ended.nothingToDo && !ended.sawNoChange() {
		c.Fail(TrueOutcome, "%s ended %s, and its worker never finished", ended.ID, ended.Status)
	} else if want := outcomeOf(ended, news); !slices.Contains(want, ended.Status) {
		c.Fail(TrueOutcome, "%s of %s ended %s, and its worker and queue make it %s", ended.ID, ended.Job, ended.Status, want[0])
	}
}

// claim is the run's status before its queue has a say.
func (r *run) claim() messages.Status {
	if r.said == nil && r.sawNoChange() {
		return "noop"
	}
	if r.said == nil {
		return "skipped"
	}
	if read := readReceipt(*r.said); read.present || r.job.Command == "" {
		return read.Status
	}
	return "success"
}

// outcomeOf lists the statuses that the run may have.
func outcomeOf(ended *run, news draftNews) []messages.Status {
	status := ended.claim()
	unchanged := status
	if status == "approval_required" {
		unchanged = "noop"
	}
	switch {
	case ended.job.Queue == "", actionable(status) && status != "approval_required", news == unread && ended.said == nil:
		return []messages.Status{status}
	case news == unread && status != "approval_required":
		return []messages.Status{"unknown"}
	case news == unread, news == newDrafts:
		return []messages.Status{"approval_required"}
	case news == noNews:
		return []messages.Status{unchanged}
	default:
		return []messages.Status{unchanged, "approval_required"}
	}
}
