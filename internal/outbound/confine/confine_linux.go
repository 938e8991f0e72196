package confine

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// childName is the name under which the program starts itself to become a confined shell.
const childName = "pippa-confined"

// Landlock binds the process that asks for it, so a child must ask before it becomes the shell.
// Doing so here makes it work in every program that can call [Shell].
func init() {
	if len(os.Args) == 3 && os.Args[0] == childName {
		fmt.Fprintln(os.Stderr, Failed+becomeShell(os.Args[1], os.Args[2]).Error())
		os.Exit(1)
	}
}

func version() int {
	abi, err := kernel.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return abi
}

// Available reports whether this system enforces [Limits].
func Available() bool { return version() > 0 }

// Shell prepares /bin/sh to run a line within the limits.
func Shell(ctx context.Context, limits Limits, line string) *exec.Cmd {
	encoded, err := json.Marshal(Limits{Hidden: resolved(limits.Hidden), ReadOnly: resolved(limits.ReadOnly)})
	if err != nil {
		panic(err)
	}
	shell := exec.CommandContext(ctx, "/proc/self/exe", string(encoded), line)
	shell.Args[0] = childName
	return shell
}

// resolved gives the real place of each path that exists.
func resolved(paths []string) []string {
	var places []string
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err == nil {
			places = append(places, path)
		}
	}
	return places
}

// becomeShell returns only if it fails.
func becomeShell(encoded, line string) error {
	var limits Limits
	if err := json.Unmarshal([]byte(encoded), &limits); err != nil {
		return err
	}
	rules := limits.rulesBelow("/")
	// A repository may lie in a hidden directory.
	for _, path := range limits.ReadOnly {
		if !slices.ContainsFunc(limits.Hidden, below(path)) {
			rules = append(rules, landlock.RODirs(path))
		}
	}
	if err := landlock.V3.BestEffort().RestrictPaths(rules...); err != nil {
		return err
	}
	// This keeps it from signalling the node, on a kernel that can.
	if err := landlock.V6.BestEffort().RestrictScoped(); err != nil {
		return err
	}
	// Root's capabilities would let it read the node's environment in spite of Landlock. They belong to
	// a thread, and init stays on the one that goes on to exec.
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return err
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", line}, os.Environ())
}

// below returns a test for being dir or lying below it.
func below(dir string) func(string) bool {
	return func(path string) bool {
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	}
}

// rulesBelow exists because Landlock can only allow. To leave a path out, it allows each neighbour of each directory on the way to it.
func (l Limits) rulesBelow(dir string) []landlock.Rule {
	readOnly := slices.ContainsFunc(l.ReadOnly, func(path string) bool { return below(path)(dir) })
	special := slices.Concat(l.Hidden, l.ReadOnly)
	// What cannot be listed is not allowed.
	entries, _ := os.ReadDir(dir)
	var rules []landlock.Rule
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Type()&os.ModeSymlink != 0, slices.Contains(l.Hidden, path):
		case slices.ContainsFunc(special, below(path)):
			rules = append(rules, l.rulesBelow(path)...)
		default:
			rules = append(rules, allow(path, entry.IsDir(), readOnly).IgnoreIfMissing())
		}
	}
	return rules
}

func allow(path string, isDir, readOnly bool) landlock.FSRule {
	switch {
	case readOnly && isDir:
		return landlock.RODirs(path)
	case readOnly:
		return landlock.ROFiles(path)
	case !isDir:
		return landlock.RWFiles(path)
	case version() < 2:
		// Asking the first version for moves between directories would turn all confinement off.
		return landlock.RWDirs(path)
	default:
		return landlock.RWDirs(path).WithRefer()
	}
}
