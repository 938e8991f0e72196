package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/testkit/nodetest"
	"github.com/pippa-runtime/pippa/internal/view"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

const loadHookSecret = "shared with the sender"

// triggerJobs ends the load's list of jobs. The watch sees a change whenever a delivery has run.
const triggerJobs = `
  - {id: hooked, hook: true, hook_secret_env: HOOK_SECRET, retries: 100, retry_delay: 0s, notify: chief, command: "echo $PIPPA_RUN >> ran; tee -a delivered"}
  - {id: follows, after: hooked, retries: 100, retry_delay: 0s, notify: chief, command: "echo $PIPPA_RUN >> ran; cat"}
  - {id: watches, schedule: every 1s, watch: "tail -n 1 delivered 2>&-", notify: chief, command: "echo $PIPPA_RUN >> ran; cat"}
  - {id: nas, schedule: every 1h, expect: true, notify: chief}
  - {id: silent, schedule: every 1s, expect: true, grace: 10ms, notify: chief}
`

// sent is what the load's two senders have had acknowledged.
type sent struct {
	hooks []messages.TriggerID
	pings int
}

// send posts to a job's secret address.
func (l *load) send(job, suffix, body string, header http.Header) (*http.Response, error) {
	info, err := client.Get[view.JobInfo](l.tb.Context(), l.owner, "/v1/jobs/"+job)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(l.tb.Context(), http.MethodPost, info.HookURL+info.PingURL+suffix, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		l.tb.Errorf("%s answered %s", job, response.Status)
	}
	return response, err
}

// deliver waits while a few are queued, so that settling does not take longer than the kills.
func (l *load) deliver() error {
	if job, err := client.Get[view.JobInfo](l.tb.Context(), l.owner, "/v1/jobs/hooked"); err != nil || job.Waiting > 3 {
		return err
	}
	id := strconv.Itoa(len(l.hooks))
	response, err := l.send("hooked", "", id+"\n", http.Header{
		"X-Github-Delivery": {id}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", sign(loadHookSecret, id+"\n"))},
	})
	if err != nil {
		return err
	}
	var accepted messages.HookAccepted
	err = errors.Join(json.NewDecoder(response.Body).Decode(&accepted), response.Body.Close())
	if err == nil {
		l.hooks = append(l.hooks, accepted.ID)
	}
	return err
}

// ping fails and recovers in turn.
func (l *load) ping() error {
	response, err := l.send("nas", "/"+strconv.Itoa(l.pings%2), "", http.Header{})
	if err != nil {
		return err
	}
	l.pings++
	return response.Body.Close()
}

// changeOnceMore shows that the kills have left the watch a baseline, and that a change from it is still found.
func (l *load) changeOnceMore() {
	nodetest.Eventually(l.tb, "every delivery has run", func() bool { return l.job("hooked").Waiting == 0 })
	l.awaitRuns("watches", messages.Noop, len(l.ended("watches", messages.Noop))+1)
	changes := len(l.ended("watches", messages.Success))
	if err := l.deliver(); err != nil {
		l.tb.Fatal(err)
	}
	l.awaitRuns("watches", messages.Success, changes+1)
}

// endSilence gives the job that has had no ping its first, which must clear the one item that the kills have left it.
func (l *load) endSilence() {
	l.awaitRuns("silent", messages.Failed, len(l.ended("silent", messages.Failed))+1)
	response, err := l.send("silent", "", "", http.Header{})
	if err != nil || response.Body.Close() != nil {
		l.tb.Fatal("the ping was not answered", err)
	}
	nodetest.Call[struct{}](l.tb, l.owner, http.MethodPatch, "/v1/jobs/silent", map[string]bool{"paused": true})
	if good := l.awaitRuns("silent", messages.Success, 1)[0]; len(good.Cleared) != 1 {
		l.tb.Errorf("the ping cleared %q, want one item", good.Cleared)
	}
}

func (l *load) triggersWaiting() int { return l.job("hooked").Waiting + l.job("follows").Waiting }

func (l *load) auditTriggers(r persistence.Reader, settled bool, seen tally) {
	succeeded := func(job messages.JobID) []messages.Run {
		return slices.DeleteFunc(slices.Collect(persistence.RunsByJob.Scan(r, persistence.Under(job))),
			func(run messages.Run) bool { return run.Status != messages.Success })
	}
	hooked, follows := succeeded("hooked"), succeeded("follows")
	for i, id := range l.hooks {
		if i < len(hooked) && hooked[i].TriggerID != id || i >= len(hooked) && (settled || !persistence.Triggers.Has(r, "hooked", id)) {
			l.tb.Errorf("delivery %d was acknowledged as %s, and is lost, doubled or out of its turn", i, id)
		}
	}
	if waiting := persistence.Triggers.Count(r, persistence.Under("follows")); len(follows)+waiting != len(hooked) {
		l.tb.Errorf("%d deliveries succeeded; %d were followed and %d wait", len(hooked), len(follows), waiting)
	}
	// A try that a kill cut off may have written its body, and the next then writes it again.
	delivered, _ := os.ReadFile(filepath.Join(l.dir, "workspace", "delivered"))
	if bodies := slices.Compact(slices.Sorted(strings.FieldsSeq(string(delivered)))); settled && len(bodies) != len(l.hooks) {
		l.tb.Errorf("%d deliveries were acknowledged, and the command read %q", len(l.hooks), bodies)
	}
	told := map[string]messages.RunID{}
	for _, run := range succeeded("watches") {
		info, _ := view.Run(r, run.ID)
		if other, twice := told[info.Output]; twice && info.Output != "" {
			l.tb.Errorf("%s and %s dealt with the same change", other, run.ID)
		}
		told[info.Output] = run.ID
	}
	if runs := persistence.RunsByJob.Count(r, persistence.Under("nas")); runs < l.pings {
		l.tb.Errorf("%d pings were acknowledged, and %d are there", l.pings, runs)
	}
	if open := persistence.OpenAttentionBySource.Count(r, persistence.Under(messages.JobID("silent").Source())); open > 1 {
		l.tb.Errorf("one silence has %d open items", open)
	}
	seen["deliveries"], seen["pings"], seen["changes"] = len(l.hooks), l.pings, len(told)
}
