package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (s *server) proc() procfs.Proc { return must(procfs.NewProc(s.process.Process.Pid)) }

func (s *server) stat() procfs.ProcStat { return must(s.proc().Stat()) }

func (s *server) residentMiB() float64 { return float64(s.stat().ResidentMemory()) / (1 << 20) }

func mib(size float64) string { return fmt.Sprintf("%.1f MiB", size) }

func (l *lab) rest() []figure {
	const settle, watch = 10 * time.Second, time.Minute
	fresh, floor := l.startNode(l.dataDir("")), l.startFloor(l.dataDir(""))
	dir := fill(l.dataDir(""), 100_000, func(b *persistence.Batch, _ int) {
		persistence.Items.Insert(b, messages.Item{
			ID: persistence.NextID[messages.ItemID](b, "item"), Kind: messages.ItemTask, Title: question, State: messages.ItemOpen, Revision: 1,
		})
	})
	full := l.startNode(dir)
	full.send(http.MethodPut, "/v1/coop/chief", nil)
	// Six hours on, no slot falls in the time that is watched.
	hour := (time.Now().Hour() + 6) % 24
	for job := range 10_000 {
		full.post("/v1/jobs", map[string]string{"id": fmt.Sprint("job-", job), "schedule": fmt.Sprintf("%d %d * * *", job%60, hour), "prompt": question, "notify": "chief"})
	}
	// Go spends minutes handing back the memory of that burst, which is not rest.
	full.stop()
	full = l.startNode(dir)
	time.Sleep(settle)
	used, calls := full.stat().CPUTime(), l.model.callCount()
	time.Sleep(watch)
	share, calls := 100*(full.stat().CPUTime()-used)/watch.Seconds(), l.model.callCount()-calls
	resident, private := fresh.residentMiB(), float64(must(fresh.proc().NewStatus()).RssAnon)/(1<<20)
	return []figure{
		{"resident memory at rest", mib(resident), mib(floor.residentMiB()), mib(private) + " of it private", "31 MiB", resident <= 31},
		{
			"at rest with 10,000 jobs and 100,000 items", fmt.Sprintf("%.2f%% of a core", share), "",
			fmt.Sprint(calls, " model calls"), "0.5%, no call", share < 0.5 && calls == 0,
		},
	}
}

const soakConfig = `
jobs:
  - {id: thinks, schedule: every 1s, notify: chief, prompt: Look around.}
  - {id: quiet, schedule: every 1s, notify: chief, command: echo fine}
  - {id: fails, schedule: every 1s, notify: chief, command: exit 3}
`

// soak gives a node, each second, three job runs, two turns, a report that is acknowledged, a Coop item and a page.
// Memory is level if the last quarter's median is within a tenth of the second quarter's.
func (l *lab) soak() []figure {
	node := l.startNode(l.dataDir(soakConfig))
	var resident []float64
	second := time.NewTicker(time.Second)
	defer second.Stop()
	for ; len(resident) < max(int(soakLength.Seconds()), 4); <-second.C {
		node.say("master")
		node.say(fmt.Sprint("talk-", len(resident)/60))
		node.postReport()
		var needs struct{ Items []messages.Need }
		check(json.Unmarshal(node.send(http.MethodGet, "/v1/attention", nil), &needs))
		node.post(fmt.Sprintf("/v1/attention/%s/ack", needs.Items[len(needs.Items)-1].ID), nil)
		node.post("/v1/coop/items", messages.NewItem{Title: question})
		node.send(http.MethodGet, []string{"/", "/jobs", "/coop"}[len(resident)%3], nil)
		resident = append(resident, node.residentMiB())
	}
	quarter := func(n int) float64 {
		part := slices.Sorted(slices.Values(resident[len(resident)*(n-1)/4 : len(resident)*n/4]))
		return part[len(part)/2]
	}
	last := resident[len(resident)-1]
	return []figure{{
		fmt.Sprint("resident memory after a soak of ", messages.Duration(*soakLength)), mib(last), "",
		fmt.Sprintf("by quarter %.0f, %.0f, %.0f, %.0f; peak %.0f", quarter(1), quarter(2), quarter(3), quarter(4), slices.Max(resident)),
		"80 MiB, level", last <= 80 && quarter(4) <= 1.1*quarter(2),
	}}
}
