package command

import (
	"slices"
	"syscall"
	"time"
)

const (
	// gracePeriod is how long a session has to clean up before it is killed.
	gracePeriod = 2 * time.Second
	// killTimeout gives up on a process that cannot be killed, such as one that sudo started.
	killTimeout = time.Second
	lookEvery   = 20 * time.Millisecond
)

// process is a process that has not exited.
type process struct {
	pid, parent, group, session int
	// started tells it from any other process that has had its pid, in any boot.
	started string
}

func sessionOf(leader int) []process {
	return slices.DeleteFunc(allProcesses(), func(p process) bool { return p.session != leader })
}

// endSession ends every process in a session. Its first group is not
// enough: timeout, and a shell with job control, start groups of their own.
func endSession(leader int) {
	signalSession(leader, syscall.SIGTERM, syscall.SIGCONT)
	for began := time.Now(); time.Since(began) < gracePeriod; {
		time.Sleep(lookEvery)
		if len(sessionOf(leader)) == 0 {
			return
		}
	}
	KillSession(leader)
}

// KillSession kills every process in the session of a child that the caller started with Setsid.
func KillSession(leader int) {
	for began := time.Now(); signalSession(leader, syscall.SIGKILL) && time.Since(began) < killTimeout; {
		time.Sleep(lookEvery)
	}
}

// signalSession signals whole groups, so that a process that forks meanwhile cannot escape. It reports whether there were any.
func signalSession(leader int, signals ...syscall.Signal) bool {
	var groups []int
	for _, member := range sessionOf(leader) {
		if member.group > 1 && !slices.Contains(groups, member.group) {
			groups = append(groups, member.group)
		}
	}
	for _, group := range groups {
		for _, signal := range signals {
			_ = syscall.Kill(-group, signal)
		}
	}
	return len(groups) > 0
}

// SignalFamily signals a child that shares the caller's session, and its descendants in that session.
func SignalFamily(pid int, signal syscall.Signal) {
	child, alive := findProcess(pid)
	if !alive {
		return
	}
	session := sessionOf(child.session)
	for family := []int{pid}; len(family) > 0; family = family[1:] {
		for _, member := range session {
			if member.parent == family[0] {
				family = append(family, member.pid)
			}
		}
		_ = syscall.Kill(family[0], signal)
	}
}
