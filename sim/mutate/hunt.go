package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// A check that takes slowdown times as long as on sound code, and leeway more, has hung.
// One that spins is ended sooner, by the processor time that it has used.
const (
	slowdown   = 5
	leeway     = time.Minute
	spinLeeway = 2 * time.Second
	// soundLimit is for a check on sound code.
	soundLimit = 10 * time.Minute
)

// times is how long a check took or may take, by the clock and on the processor.
type times struct{ clock, processor time.Duration }

// hunt runs checks against the removals that nothing has caught yet.
type hunt struct {
	scratch, overlay string
	sites            []site
	// skip matches the checks to leave out, if it is set.
	skip *regexp.Regexp

	mu       sync.Mutex
	caughtBy map[int]string
	reached  map[int]bool
}

// trial is a check that passes on sound code, with the sites that it comes to.
type trial struct {
	check
	took    times
	reaches []int
}

// run tries each check on sound code. Then each site faces the checks that came to it, the quickest first.
func (h *hunt) run(checks []check) {
	trials := make([]trial, len(checks))
	inParallel(len(checks), func(at int) {
		if h.skip != nil && h.skip.MatchString(checks[at].name) {
			return
		}
		var err error
		trials[at], err = h.trySound(checks[at])
		if err != nil {
			fmt.Printf("left out %s, which fails on sound code: %v\n", checks[at].name, err)
		}
	})
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.took.clock, b.took.clock) })
	inParallel(len(h.sites), func(number int) {
		for _, t := range trials {
			if slices.Contains(t.reaches, number) && h.reach(number) && h.catches(t, number) {
				h.catch(number, t.name)
			}
		}
	})
}

func inParallel(count int, do func(at int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for at := int(next.Add(1)) - 1; at < count; at = int(next.Add(1)) - 1 {
				do(at)
			}
		})
	}
	workers.Wait()
}

func (h *hunt) trySound(c check) (trial, error) {
	folder, err := os.MkdirTemp(h.scratch, "reached-")
	if err != nil {
		return trial{}, err
	}
	t := trial{check: c}
	t.took, err = h.execute(c, times{soundLimit, soundLimit}, overlay.ReachedVar+"="+folder)
	if err != nil {
		return trial{}, err
	}
	reached, err := os.ReadDir(folder)
	for _, entry := range reached {
		number, _ := strconv.Atoi(entry.Name())
		t.reaches = append(t.reaches, number)
	}
	return t, err
}

func (h *hunt) catches(t trial, number int) bool {
	limit := times{slowdown*t.took.clock + leeway, slowdown*t.took.processor + spinLeeway}
	fails := func() bool {
		_, err := h.execute(t.check, limit, fmt.Sprint(overlay.MistakeVar, "=", number))
		return err != nil
	}
	// A test, unlike the simulator, can fail by chance, so it must fail twice.
	return fails() && (t.dir == "" || fails())
}

func (h *hunt) execute(c check, limit times, setting string) (times, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit.clock)
	defer cancel()
	limited := []string{"-c", `ulimit -t "$0" && exec "$@"`, fmt.Sprintf("%.0f", limit.processor.Seconds())}
	process := exec.CommandContext(ctx, "sh", append(limited, c.command...)...)
	// A test that builds the binary must build it with the overlay too.
	process.Env = append(os.Environ(), setting, "TMPDIR="+h.scratch, "GOFLAGS="+os.Getenv("GOFLAGS")+" -overlay="+h.overlay)
	process.Dir, process.SysProcAttr = c.dir, &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error {
		command.KillSession(process.Process.Pid)
		return nil
	}
	began := time.Now()
	if err := process.Run(); err != nil {
		return times{}, err
	}
	return times{time.Since(began), process.ProcessState.UserTime() + process.ProcessState.SystemTime()}, nil
}

// reach notes that a check came to the site, and reports whether it is still uncaught.
func (h *hunt) reach(number int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.reached[number] = true
	return h.caughtBy[number] == ""
}

func (h *hunt) catch(number int, by string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.caughtBy[number] = by
}

func (h *hunt) report(hunter string) {
	fmt.Printf("\nMissed by %s:\n", hunter)
	for number, s := range h.sites {
		if h.caughtBy[number] == "" {
			how := map[bool]string{true: "unnoticed", false: "unreached"}[h.reached[number]]
			fmt.Printf("  %s  %s  %s%s\n", how, s.place(), map[bool]string{true: "if "}[s.guard], s.text)
		}
	}
	fmt.Printf("Caught by %s: %d of %d (%d%%)\n", hunter, len(h.caughtBy), len(h.sites), 100*len(h.caughtBy)/len(h.sites))
}
