package command

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func allProcesses() (all []process) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		if found, alive := processOf(&infos[i]); alive {
			all = append(all, found)
		}
	}
	return all
}

func findProcess(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return processOf(info)
}

func processOf(info *unix.KinfoProc) (process, bool) {
	const zombie = 5
	pid := int(info.Proc.P_pid)
	session, err := unix.Getsid(pid)
	// To getsid, the kernel's own pid of 0 means the caller.
	if err != nil || pid == 0 || info.Proc.P_stat == zombie {
		return process{}, false
	}
	started := fmt.Sprint(info.Proc.P_starttime.Nano())
	return process{pid, int(info.Eproc.Ppid), int(info.Eproc.Pgid), session, started}, true
}

// environmentOf holds the environment that a process started with, its entries ended by NUL.
func environmentOf(pid int) []byte {
	arguments, _ := unix.SysctlRaw("kern.procargs2", pid)
	return arguments
}
