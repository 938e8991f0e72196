package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/pippa-runtime/pippa/internal/view"
)

// triggers times acknowledgements among 10,000 jobs. Each request starts a run, so the next waits until that is
// over: the figure is what a sender sees, and not how many runs a second the node can finish.
func (l *lab) triggers() (figures []figure) {
	const jobs, rounds, pause = 10_000, 4, 15 * time.Millisecond
	config := []string{"jobs:"}
	for job := range jobs / 2 {
		config = append(config,
			fmt.Sprintf(`  - {id: hook-%d, hook: true, command: "true", notify: chief}`, job),
			fmt.Sprintf(`  - {id: ping-%d, schedule: "@daily", expect: true, notify: chief}`, job))
	}
	node, floor := l.startNode(l.dataDir(strings.Join(config, "\n")+"\n")), l.startFloor(l.dataDir(""))
	// The scheduler answers once it has stored the file's jobs.
	node.send(http.MethodPatch, "/v1/jobs/hook-0", []byte("{}"))
	for _, kind := range []string{"ping", "hook"} {
		var ofNode, ofFloor samples
		for number := range rounds * block {
			var job view.JobInfo
			check(json.Unmarshal(node.send(http.MethodGet, fmt.Sprintf("/v1/jobs/%s-%d", kind, number%block*37), nil), &job))
			path := strings.TrimPrefix(job.HookURL+job.PingURL, node.URL)
			time.Sleep(pause)
			ofNode.time(func() { node.send(http.MethodPost, path, []byte(question)) })
			time.Sleep(pause)
			ofFloor.time(func() { floor.send(http.MethodPost, "/v1/reports", []byte(question)) })
		}
		figures = append(figures, within("a "+kind+" with 10,000 jobs, p50", ofNode.percentile(50), ofFloor.percentile(50), 1.5))
	}
	return figures
}
