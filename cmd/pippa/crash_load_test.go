package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pippa-runtime/pippa/internal/client"
	"github.com/pippa-runtime/pippa/internal/rules/coop"
	"github.com/pippa-runtime/pippa/internal/testkit/gittest"
	"github.com/pippa-runtime/pippa/internal/testkit/modeltest"
	"github.com/pippa-runtime/pippa/messages"
)

var loadJobs = []string{"asks", "fails", "quiet", "thinks", "watches"}

const loadConfig = `
channels: {webhook: {url: %q}, push: webhook}
coop: {tick: 20ms, wakes_per_day: 100000, projects: {site: {repo: %q, check: ls work-*, workers: [builder]}}}
jobs:
  - id: asks
    schedule: every 1s
    notify: webhook
    command: |
      echo $PIPPA_RUN >> ran
      echo "CRON_OUTCOME: {\"status\": \"question\", \"summary\": \"$PIPPA_RUN?\"}"
  - {id: fails, schedule: every 1s, notify: chief, push: true, command: "echo $PIPPA_RUN >> ran; exit 3"}
  - {id: quiet, schedule: every 1s, notify: webhook, command: "echo $PIPPA_RUN >> ran; echo fine"}
  - {id: thinks, schedule: every 1s, notify: chief, prompt: Look around.}` + triggerJobs

// load keeps a node busy, and remembers what it acknowledged and what the world saw it do.
// Each stream of requests has its own fields, which are read only once it has ended.
type load struct {
	*install
	startUp time.Duration

	turns   [2][]messages.Turn
	reports int
	runs    []messages.RunID
	acked   []messages.AttentionID
	sent
	project

	worker     string
	enrollment messages.EnrollmentID
	items      []messages.ItemID
	blocked    []messages.WorkReport

	mu         sync.Mutex
	modelCalls map[string]int
	posts      map[messages.DeliveryID]int
}

func newLoad(t *testing.T) *load {
	l := &load{modelCalls: map[string]int{}, posts: map[messages.DeliveryID]int{}}
	model, hook := modeltest.New(t, l.answer), httptest.NewServer(http.HandlerFunc(l.receive))
	model.Forget()
	t.Cleanup(hook.Close)
	l.repo = gittest.New(t, "echo Site > README")
	l.install = newInstall(t, model.Config()+fmt.Sprintf(loadConfig, hook.URL, l.repo.Dir))
	l.env = []string{"HOOK_SECRET=" + loadHookSecret}
	return l
}

var turnMark = regexp.MustCompile(`say-\d+-\d+`)

// answer escalates whatever a wake is given, so that wakes make lines too.
func (l *load) answer(request modeltest.Request) modeltest.Reply {
	text, reply := request.LastUser(), `CRON_OUTCOME: {"status": "success", "summary": "Fine."}`
	l.mu.Lock()
	defer l.mu.Unlock()
	if review, err := coop.ReadReview(text); err == nil {
		var decisions []messages.Decision
		for _, obligation := range review.Obligations {
			decisions = append(decisions, messages.Decision{Obligation: obligation.ID, Action: messages.ActionDefer, Reason: "The owner must look."})
			if obligation.Cause == messages.CauseBlocked {
				decisions[len(decisions)-1].Action = messages.ActionEscalate
			}
		}
		reply = coop.WriteEnvelope(decisions...)
		l.modelCalls[string(review.Run)]++
	} else if marks := turnMark.FindAllString(text, -1); len(marks) > 0 {
		reply = "heard " + marks[len(marks)-1]
		l.modelCalls[marks[len(marks)-1]]++
	}
	return modeltest.Reply{Text: reply}
}

func (l *load) receive(_ http.ResponseWriter, r *http.Request) {
	id, _, _ := strings.Cut(r.Header.Get("Webhook-Id"), "_")
	l.mu.Lock()
	defer l.mu.Unlock()
	l.posts[messages.DeliveryID(id)]++
}

func (l *load) steps() []func() error {
	return []func() error{
		func() error { return l.speak(0, messages.Master, "?wait=true") },
		func() error { return l.speak(1, "side", "") },
		l.report, l.runJob, l.acknowledge, l.work, l.deliver, l.ping, l.build,
	}
}

// begin repeats each step until the node is gone. A request that the kill cut off is sent again, with its id, in the next round.
func (l *load) begin() (wait func()) {
	var streams sync.WaitGroup
	// A step that has no work left sends nothing, so it would not notice.
	var gone atomic.Bool
	for _, step := range l.steps() {
		streams.Go(func() {
			// The pause leaves the node time for its own work on a small machine.
			for ; !gone.Load(); <-time.After(10 * time.Millisecond) {
				if err := step(); client.StatusOf(err) != 0 {
					l.tb.Errorf("a request was refused: %v", err)
					return
				} else if err != nil {
					return
				}
			}
		})
	}
	return func() {
		gone.Store(true)
		streams.Wait()
	}
}

func post[T any](l *load, as *client.Client, path string, body any) (T, error) {
	return client.Post[T](l.tb.Context(), as, path, body)
}

func unlessStatus(err error, status int) error {
	if client.StatusOf(err) == status {
		return nil
	}
	return err
}

func (l *load) speak(stream int, in messages.ConversationID, query string) error {
	mark := fmt.Sprintf("say-%d-%d", stream, len(l.turns[stream]))
	turn, err := post[messages.Turn](l, l.owner, "/v1/conversations/"+string(in)+"/turns"+query, map[string]string{"id": mark, "text": mark})
	if err == nil {
		l.turns[stream] = append(l.turns[stream], turn)
	}
	return unlessStatus(err, http.StatusTooManyRequests)
}

func reportName(number int) string { return fmt.Sprint("report-", number) }

func (l *load) report() error {
	name := reportName(l.reports)
	posted, err := post[messages.Posted](l, l.owner, "/v1/reports", reportCmd{ID: name, Name: name, Status: messages.Question, Summary: "Well?"})
	if err == nil {
		l.reports++
		if !posted.Posted {
			l.tb.Errorf("%s made no line: %+v", name, posted)
		}
	}
	return err
}

func (l *load) runJob() error {
	run, err := post[messages.Run](l, l.owner, "/v1/jobs/"+loadJobs[len(l.runs)%len(loadJobs)]+"/run", nil)
	if err == nil {
		l.runs = append(l.runs, run.ID)
	}
	return unlessStatus(err, http.StatusConflict)
}

func (l *load) acknowledge() error {
	needs, err := client.Get[client.List[messages.Need]](l.tb.Context(), l.owner, "/v1/attention?limit=1")
	if err != nil || len(needs.Items) == 0 {
		return err
	}
	id := needs.Items[0].ID
	_, err = post[struct{}](l, l.owner, client.Path("/v1/attention/%s/ack", id), nil)
	if err == nil {
		l.acked = append(l.acked, id)
	}
	return err
}

// work adds an item, claims it and reports it blocked, which calls for a wake.
func (l *load) work() error {
	if err := l.enroll(); err != nil {
		return err
	}
	worker := &client.Client{URL: l.owner.URL, Key: l.worker}
	item, err := post[messages.Item](l, l.owner, "/v1/coop/items", map[string]string{"title": "Work"})
	if err != nil {
		return err
	}
	l.items = append(l.items, item.ID)
	binding, err := post[messages.Binding](l, worker, client.Path("/v1/coop/enrollments/%s/claim", l.enrollment), map[string]any{"item_id": item.ID})
	if err != nil {
		return err
	}
	report, err := post[messages.WorkReport](l, worker, client.Path("/v1/coop/items/%s/reports", item.ID),
		map[string]any{"binding_id": binding.ID, "generation": binding.Generation, "kind": "blocked", "text": "I need a password."})
	if err == nil {
		report.Item = item.ID
		l.blocked = append(l.blocked, report)
	}
	return err
}

func (l *load) enroll() error {
	if l.enrollment != "" {
		return nil
	}
	// A key whose answer was lost cannot be asked for again, so each try has a new name.
	key, keyErr := post[struct{ Key string }](l, l.owner, "/v1/keys", map[string]string{"name": fmt.Sprint("w", l.serving.Process.Pid), "role": "worker"})
	_, roleErr := client.Do[struct{}](l.tb.Context(), l.owner, http.MethodPut, "/v1/coop/chief", struct{}{})
	if err := errors.Join(keyErr, roleErr); err != nil {
		return err
	}
	enrollment, err := post[messages.Enrollment](l, &client.Client{URL: l.owner.URL, Key: key.Key}, "/v1/coop/enrollments", map[string]string{"session": "one"})
	l.worker, l.enrollment = key.Key, enrollment.ID
	return err
}
