// Package doctor finds what is wrong with a node, running or not, and says what to do about it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/channels/channel"
	"github.com/pippa-runtime/pippa/internal/outbound/model"
	"github.com/pippa-runtime/pippa/internal/outbound/tools/mcpclient"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Severity is how much a finding matters.
type Severity string

// The severities. A problem means that some work is not being done, or the owner may not hear of it.
const (
	OK      Severity = "ok"
	Warning Severity = "warning"
	Problem Severity = "problem"
)

// Topic is the part of the node that a finding is about.
type Topic string

const (
	topicNode    Topic = "node"
	topicConfig  Topic = "config"
	topicStore   Topic = "store"
	topicBackup  Topic = "backup"
	topicDisk    Topic = "disk"
	topicClock   Topic = "clock"
	topicModel   Topic = "model"
	topicChannel Topic = "channel"
	topicQueue   Topic = "queue"
	topicMCP     Topic = "mcp"
	topicJob     Topic = "job"
	topicCoop    Topic = "coop"
)

// Finding is one thing that was checked. Any that is not OK has a remedy.
type Finding struct {
	Severity Severity `json:"severity" enum:"ok,warning,problem"`
	Topic    Topic    `json:"topic"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"`
}

// Report is every finding.
type Report struct {
	OK       bool      `json:"ok" doc:"Whether no finding is a problem"`
	Findings []Finding `json:"findings"`
}

// Input is what can be known of a node.
type Input struct {
	DataDir string
	// Settings is nil when a stopped node's config does not load.
	Settings       *messages.Settings
	ConfigWarnings []string
	ConfigError    error
	// Store is nil when it cannot be opened, and StoreError says why.
	Store      persistence.Reader
	StoreError error
	// Running is nil for a node that is stopped.
	Running *Running
}

// Running is what only a running node knows.
type Running struct {
	URL string
	// Stalled means that the scheduler has stopped looking at the clock.
	Stalled           bool
	Channels          []channel.Problem
	LastPolls         map[messages.Channel]time.Time
	Servers           []mcpclient.Status
	WorkspaceWarnings []string
	Heartbeat         messages.Upkeep
	// Briefing and Models are set together. Models knows what the servers have refused so far.
	Briefing func() messages.Briefing
	Models   *model.Client
}

type exam struct {
	Input
	now      time.Time
	findings []Finding
}

// Examine checks everything that it can reach. It makes one small call to each model, and sends no message.
func Examine(ctx context.Context, input Input) Report {
	e := &exam{Input: input, now: time.Now()}
	e.node()
	e.config()
	e.keyFiles()
	e.disk()
	e.pdfReader()
	if e.Store != nil {
		e.setAside()
		e.clock()
		e.coop()
		e.searchIndex()
	}
	if e.Store != nil && e.Settings != nil {
		e.upkeep()
	}
	if e.Settings != nil {
		e.probe(ctx)
		e.channels()
		e.mcpServers()
		e.skills()
		e.projects(ctx)
		e.jobs()
	}
	return Report{!slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Severity == Problem }), e.findings}
}

func (e *exam) add(severity Severity, topic Topic, message, remedy string) {
	e.findings = append(e.findings, Finding{severity, topic, message, remedy})
}

func (e *exam) fine(topic Topic, format string, args ...any) {
	e.add(OK, topic, fmt.Sprintf(format, args...), "")
}

func (e *exam) node() {
	damage, isDamage := persistence.Damage(e.StoreError)
	switch {
	case isDamage:
		e.add(Problem, topicStore, "no node can run on "+e.DataDir+", because its store is damaged ("+damage+")", persistence.DamageRemedy)
		return
	case errors.Is(e.StoreError, persistence.ErrInUse):
		e.add(Problem, topicNode, "a process holds the store, and no node answers", "wait if it is starting; otherwise see its log and restart it")
		return
	case e.Running == nil:
		e.add(Problem, topicNode, "no node is running on "+e.DataDir, "run `pippa serve`; `pippa service install` keeps it running")
	case e.Running.Stalled:
		e.add(Problem, topicNode, "the scheduler has stopped looking at the clock", "see the node's log, and restart it")
	default:
		e.fine(topicNode, "running at %s", e.Running.URL)
	}
	if e.StoreError != nil {
		e.add(Problem, topicStore, e.StoreError.Error(), "a first `pippa serve` makes a store, and `pippa restore FILE` puts one back")
	}
}

func (e *exam) config() {
	switch {
	case e.ConfigError == nil:
		e.fine(topicConfig, "valid")
	case e.Running != nil:
		e.add(Problem, topicConfig, "the last edit was rejected, and the next start would fail: "+e.ConfigError.Error(),
			"correct the file; the node keeps the old config until then")
	default:
		e.add(Problem, topicConfig, e.ConfigError.Error(), "correct the file; `pippa check` tries it")
	}
	for _, warning := range e.ConfigWarnings {
		e.add(Warning, topicConfig, warning, "edit the file, or set the variable and restart the node; a service reads secrets.env in the data directory")
	}
	if e.Running != nil {
		for _, warning := range e.Running.WorkspaceWarnings {
			e.add(Warning, topicConfig, warning, "edit that file in "+e.Settings.Workspace)
		}
	}
}

func (e *exam) setAside() {
	for aside := range persistence.SetAside.Scan(e.Store, persistence.Range{Limit: maxListed, Reverse: true}) {
		e.add(Warning, topicStore, fmt.Sprintf("work for the %s actor kept crashing it and was set aside: %s", aside.Handover.To, aside.Reason),
			"`pippa export | grep "+aside.ID+"` shows it; this is a fault in Pippa, so please report it")
	}
}

var stallRemedies = map[messages.Stall]string{
	messages.StallNoRole:  "bind the Coop chief's role with `pippa coop bind`",
	messages.StallNoModel: "give routing.coop or models.default a model",
	messages.StallCap:     "raise coop.wakes_per_day, or wait for tomorrow",
	messages.StallBudget:  "raise budget.background_tokens_per_day, or wait for tomorrow",
}

func (e *exam) coop() {
	if persistence.ObligationsByDue.Count(e.Store, persistence.Range{Limit: 1}) == 0 {
		return
	}
	pace := persistence.CoopPace.GetOrZero(e.Store)
	due := persistence.ObligationsByDue.Count(e.Store, persistence.Range{Through: persistence.Key{e.now}, Limit: 1}) > 0
	switch {
	case pace.Stall != "" && due:
		e.add(Problem, topicCoop, fmt.Sprintf("decisions are due and no wake can run (%s)", pace.Stall), stallRemedies[pace.Stall])
	case pace.Failures > 0:
		e.add(Warning, topicCoop, "the last wake failed: "+pace.LastError,
			"`pippa log "+string(messages.CoopChief)+"` shows what the Coop chief said; routing.coop can name a stronger model")
	default:
		e.fine(topicCoop, "reviews are not held up")
	}
}
