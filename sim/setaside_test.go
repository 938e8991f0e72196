package sim_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/sim"
)

// everyHandover passes on a result of each sort, a report, a recovery, a notice, a wake and its end.
const everyHandover = `
lasts: 10m
config:
  channels:
    webhook: {url: "https://hooks.example.net/pippa", secret_env: HOOK_SECRET}
  jobs:
    - {id: flaky, schedule: every 4m, command: flaky, notify: chief}
    - {id: quiet, schedule: every 9m, command: quiet, notify: webhook}
commands:
  - {for: flaky, answers: [{exit: 1}, {text: Fine.}]}
  - {for: quiet, answers: [{text: Fine.}]}
workers:
  - {name: builder, takes: 1h}
steps:
  - bind_chief: {}
  - add_item: {title: Fix the login redirect}
  - {fault: poisoned_handover, on: %s, skip: %d}
`

func TestAHandoverThatIsSetAsideLeavesNothingUnfinished(t *testing.T) {
	t.Parallel()
	payload := regexp.MustCompile(`"table":"set_aside".*?"panics":3,"(\w+)"`)
	setAside := map[string]bool{}
	for actor, handovers := range map[string]int{"conversations": 6, "ledger": 1, "courier": 1} {
		for skip := range handovers {
			var trace strings.Builder
			result := run(t, parse(t, fmt.Sprintf(everyHandover, actor, skip)), sim.Options{Trace: &trace})
			found := payload.FindStringSubmatch(trace.String())
			if !result.OK || found == nil {
				t.Fatalf("hand-over %d for %s: set aside %v, with the violations %+v", skip, actor, found != nil, result.Violations)
			}
			setAside[found[1]] = true
		}
	}
	for _, kind := range []string{"result", "report", "recovery", "turn", "wake_ended", "notice"} {
		if !setAside[kind] {
			t.Errorf("no %s was set aside, only %v", kind, setAside)
		}
	}
}
