// Command bench prints the speed table: each figure of a real node beside its
// floor, from the same run. It needs Linux, for /proc.
//
//	go run ./internal/bench [-soak DURATION] [MEASURE...]
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"
)

var soakLength = flag.Duration("soak", time.Hour, "how long the soak lasts")

type measure struct {
	name string
	run  func(*lab) []figure
}

var measures = []measure{
	{"turn", (*lab).turn}, {"report", (*lab).report}, {"throughput", (*lab).throughput}, {"crowd", (*lab).crowd}, {"triggers", (*lab).triggers},
	{"size", (*lab).size}, {"search", (*lab).search}, {"start", (*lab).start}, {"rest", (*lab).rest}, {"soak", (*lab).soak},
}

// figure is one row of the table.
type figure struct {
	name, node, floor, result, target string
	holds                             bool
}

func main() {
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(measures, func(m measure) bool { return m.name == name }) {
			fmt.Fprintf(os.Stderr, "bench: there is no measure named %q; docs/performance.md lists them\n", name)
			os.Exit(2)
		}
	}
	// With cgo, Pebble keeps its memory elsewhere, so the figures would depend on having a C compiler.
	check(os.Setenv("CGO_ENABLED", "0"))
	l := newLab(releaseFlags()...)
	defer l.close()
	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Print("| Measure | Pippa | Floor | Result | Target | Holds |\n| --- | --- | --- | --- | --- | --- |\n")
	for _, m := range measures {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), m.name) {
			continue
		}
		for _, f := range m.run(l) {
			fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", f.name, f.node, f.floor, f.result, f.target, map[bool]string{true: "yes", false: "**no**"}[f.holds])
		}
		l.stopAll()
	}
}

func within(name string, node, floor time.Duration, most float64) figure {
	ratio := float64(node) / float64(floor)
	return figure{name, millis(node), millis(floor), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("%g×", most), ratio <= most}
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

type samples []time.Duration

func (s *samples) time(do func()) {
	began := time.Now()
	do()
	*s = append(*s, time.Since(began))
}

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[len(s)*p/100]
}

// A measurement that meets an error has nothing to report, so it ends the run.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
