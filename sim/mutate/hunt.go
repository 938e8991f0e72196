package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/pippa-runtime/pippa/internal/outbound/command"
	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

// A check that takes slowdown times as long as on sound code, and leeway more, has hung.
const (
	slowdown = 5
	leeway   = 20 * time.Second
	// soundLimit is for a check on sound code.
	soundLimit = 10 * time.Minute
)

// hunt runs checks against the removals that nothing has caught yet.
type hunt struct {
	scratch, overlay string
	sites            []site

	mu       sync.Mutex
	caughtBy map[int]string
	reached  map[int]bool
}

func (h *hunt) run(checks []check) {
	queue := make(chan check)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for next := range queue {
				if err := h.try(next); err != nil {
					fmt.Printf("left out %s, which fails on sound code: %v\n", next.name, err)
				}
			}
		})
	}
	for _, next := range checks {
		queue <- next
	}
	close(queue)
	workers.Wait()
}

// try runs the check on sound code, and then without each site that it reached.
func (h *hunt) try(c check) error {
	folder, err := os.MkdirTemp(h.scratch, "reached-")
	if err != nil {
		return err
	}
	began := time.Now()
	if err := h.execute(c, soundLimit, overlay.ReachedVar+"="+folder); err != nil {
		return err
	}
	limit := slowdown*time.Since(began) + leeway
	reached, err := os.ReadDir(folder)
	for _, entry := range reached {
		number, _ := strconv.Atoi(entry.Name())
		fails := func() bool { return h.execute(c, limit, overlay.MistakeVar+"="+entry.Name()) != nil }
		// A test, unlike the simulator, can fail by chance, so it must fail twice.
		if h.reach(number) && fails() && (c.dir == "" || fails()) {
			h.catch(number, c.name)
		}
	}
	return err
}

func (h *hunt) execute(c check, limit time.Duration, setting string) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	process := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	// A test that builds the binary must build it with the overlay too.
	process.Env = append(os.Environ(), setting, "TMPDIR="+h.scratch, "GOFLAGS="+os.Getenv("GOFLAGS")+" -overlay="+h.overlay)
	process.Dir, process.SysProcAttr = c.dir, &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error {
		command.KillSession(process.Process.Pid)
		return nil
	}
	return process.Run()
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
			fmt.Printf("  %s  %s:%d  %s%s\n", how, s.file, s.line, map[bool]string{true: "if "}[s.guard], s.text)
		}
	}
	fmt.Printf("Caught by %s: %d of %d (%d%%)\n", hunter, len(h.caughtBy), len(h.sites), 100*len(h.caughtBy)/len(h.sites))
}
