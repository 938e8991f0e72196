package doctor

import (
	"fmt"
	"time"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Upkeep lists how each task that is turned on last went. It needs the store and the settings.
func (i Input) Upkeep() []messages.Upkeep {
	stored := func(task messages.UpkeepTask) messages.Upkeep {
		state := persistence.Upkeep.GetOrZero(i.Store, task)
		state.Task = task
		return state
	}
	var states []messages.Upkeep
	if i.Settings.Backup != nil {
		states = append(states, stored(messages.UpkeepBackup))
	}
	states = append(states, stored(messages.UpkeepStoreCheck))
	if i.Settings.HeartbeatURL != "" && i.Running != nil {
		states = append(states, i.Running.Heartbeat)
	}
	return states
}

// UpkeepInWords says how a task last went, without naming it.
func UpkeepInWords(state messages.Upkeep, now time.Time) string {
	ago := func(at time.Time) messages.Duration {
		if passed := max(now.Sub(at), 0); passed < time.Hour {
			return messages.Duration(passed.Round(time.Second))
		}
		return messages.Duration(now.Sub(at).Round(time.Hour))
	}
	switch {
	case state.TriedAt.IsZero():
		return "not tried yet"
	case state.Error != "" && state.SucceededAt.IsZero():
		return fmt.Sprintf("failed %s ago: %s", ago(state.TriedAt), state.Error)
	case state.Error != "":
		return fmt.Sprintf("failed %s ago, and last worked %s ago: %s", ago(state.TriedAt), ago(state.SucceededAt), state.Error)
	case state.Dir != "":
		return fmt.Sprintf("saved %s ago in %s", ago(state.SucceededAt), state.Dir)
	default:
		return fmt.Sprintf("passed %s ago", ago(state.SucceededAt))
	}
}

// upkeepFindings is what each task is called, and what its failure means.
var upkeepFindings = map[messages.UpkeepTask]Finding{
	messages.UpkeepBackup:     {Problem, topicBackup, "the automatic backup", "see to the cause, or change backup.dir; it is tried again within an hour"},
	messages.UpkeepStoreCheck: {Problem, topicStore, "the weekly check", "stop the node and run `pippa verify`, which says what to do"},
	messages.UpkeepHeartbeat:  {Warning, topicNode, "the heartbeat", "check heartbeat_url and the network; the monitor will take the node for dead"},
}

func (e *exam) upkeep() {
	if e.Settings.Backup == nil {
		e.fine(topicBackup, "none is automatic; `backup: {dir: FOLDER}` in the config makes one every night")
	}
	for _, state := range e.Upkeep() {
		finding := upkeepFindings[state.Task]
		finding.Message += ": " + UpkeepInWords(state, e.now)
		if state.Error == "" {
			finding.Severity, finding.Remedy = OK, ""
		}
		e.findings = append(e.findings, finding)
	}
}
