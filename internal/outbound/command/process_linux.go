package command

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

func allProcesses() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if found, alive := findProcess(pid); alive {
			all = append(all, found)
		}
	}
	return all
}

func findProcess(pid int) (process, bool) {
	// These are places in proc_pid_stat(5), counted from the end of the name, which may hold anything.
	const state, parent, group, session, threads, startTime = 0, 1, 2, 3, 17, 19
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if err != nil || len(fields) <= startTime || fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1" {
		return process{}, false
	}
	number := func(place int) int {
		value, _ := strconv.Atoi(fields[place])
		return value
	}
	return process{pid, number(parent), number(group), number(session), bootID() + "/" + fields[startTime]}, true
}

// environmentOf is the environment that a process started with, its entries ended by NUL.
func environmentOf(pid int) []byte {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return environment
}
