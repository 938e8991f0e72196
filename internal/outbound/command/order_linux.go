package command

import (
	"errors"
	"io"
	"math/bits"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Two pipes do not say which was written first, and one pipe does not say which stream
// a line was on. So each pipe is put in packet mode, where a read returns one write, and
// raises a real-time signal at each write. Those queue in order, and each names its pipe.
const (
	writeSignal = 40
	// packetsPerPipe is the most that Linux allows a user by default.
	packetsPerPipe = 256
	// sweepMillis is the wait before reading writes whose signals were lost.
	sweepMillis = 250
	// mostOrdered commands take half of the pipe space that Linux allows a user.
	mostOrdered = 16
)

var orderedPlaces = make(chan struct{}, mostOrdered)

// openPipes keeps the two streams in the order of their writes, where the kernel allows.
func openPipes(stdout, stderr io.Writer) (pipes, error) {
	select {
	case orderedPlaces <- struct{}{}:
	default:
		return openPlainPipes(stdout, stderr)
	}
	reader := &orderedReader{kept: [2]io.Writer{stdout, stderr}, packet: make([]byte, os.Getpagesize())}
	opened, ended := make(chan error), make(chan struct{})
	go func() {
		// The thread stays locked, so it ends with this goroutine, and its signals with it.
		runtime.LockOSThread()
		defer close(ended)
		defer func() { <-orderedPlaces }()
		defer reader.close()
		err := reader.open()
		opened <- err
		if err == nil {
			reader.run()
		}
	}()
	if <-opened != nil {
		return openPlainPipes(stdout, stderr)
	}
	return pipes{reader.writers[0], reader.writers[1], func() {
		_ = reader.stopper.Close()
		<-ended
	}}, nil
}

type orderedReader struct {
	kept    [2]io.Writer
	readers []int
	writers []*os.File
	// watched is the queue of signals, and then the pipe that closing stopper ends.
	watched []unix.PollFd
	stopper *os.File
	packet  []byte
}

func (r *orderedReader) open() error {
	var signals unix.Sigset_t
	signals.Val[(writeSignal-1)/bits.UintSize] = 1 << ((writeSignal - 1) % bits.UintSize)
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &signals, nil); err != nil {
		return err
	}
	queue, err := unix.Signalfd(-1, &signals, unix.SFD_CLOEXEC|unix.SFD_NONBLOCK)
	if err != nil {
		return err
	}
	r.watched = append(r.watched, unix.PollFd{Fd: int32(queue), Events: unix.POLLIN})
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return err
	}
	r.watched, r.stopper = append(r.watched, unix.PollFd{Fd: int32(ends[0]), Events: unix.POLLIN}), os.NewFile(uintptr(ends[1]), "stopper")
	return errors.Join(r.addPipe(), r.addPipe())
}

func (r *orderedReader) addPipe() error {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_DIRECT); err != nil {
		return err
	}
	r.readers, r.writers = append(r.readers, ends[0]), append(r.writers, os.NewFile(uintptr(ends[1]), "output"))
	// This is a struct f_owner_ex of the kind F_OWNER_TID, which is 0.
	owner := struct{ kind, thread int32 }{thread: int32(unix.Gettid())}
	if _, _, failed := unix.Syscall(unix.SYS_FCNTL, uintptr(ends[0]), unix.F_SETOWN_EX, uintptr(unsafe.Pointer(&owner))); failed != 0 {
		return failed
	}
	return errors.Join(
		control(ends[0], unix.F_SETPIPE_SZ, packetsPerPipe*len(r.packet)),
		control(ends[0], unix.F_SETSIG, writeSignal),
		control(ends[0], unix.F_SETFL, unix.O_NONBLOCK|unix.O_ASYNC))
}

func control(fd, command, value int) error {
	_, err := unix.FcntlInt(uintptr(fd), command, value)
	return err
}

func (r *orderedReader) run() {
	for stopped := false; !stopped; {
		ready, err := unix.Poll(r.watched, sweepMillis)
		stopped = err == nil && r.watched[1].Revents != 0
		// The bound keeps one busy pipe from starving the other, or a stop.
		left := [2]int{packetsPerPipe, packetsPerPipe}
		for _, stream := range r.writes() {
			// A write of more than a packet is several, all of them full but the last.
			for size := len(r.packet); size == len(r.packet) && left[stream] > 0; left[stream]-- {
				size = r.read(stream)
			}
		}
		if stopped || ready == 0 {
			r.sweep()
		}
	}
}

// writes returns the stream of each write since the last call.
func (r *orderedReader) writes() (streams []int) {
	var signals [64]unix.SignalfdSiginfo
	for {
		size, err := unix.Read(int(r.watched[0].Fd), (*[unsafe.Sizeof(signals)]byte)(unsafe.Pointer(&signals))[:])
		if err != nil {
			return streams
		}
		count := size / int(unsafe.Sizeof(signals[0]))
		for _, signal := range signals[:count] {
			for stream, fd := range r.readers {
				if int(signal.Fd) == fd {
					streams = append(streams, stream)
				}
			}
		}
		if count < len(signals) {
			return streams
		}
	}
}

func (r *orderedReader) sweep() {
	for stream := range r.readers {
		for range packetsPerPipe {
			if r.read(stream) == 0 {
				break
			}
		}
	}
}

func (r *orderedReader) read(stream int) int {
	size, _ := unix.Read(r.readers[stream], r.packet)
	if size <= 0 {
		return 0
	}
	_, _ = r.kept[stream].Write(r.packet[:size])
	return size
}

func (r *orderedReader) close() {
	const usualPackets = 16
	_ = r.stopper.Close()
	for _, watched := range r.watched {
		_ = unix.Close(int(watched.Fd))
	}
	for stream, fd := range r.readers {
		_ = control(fd, unix.F_SETFL, unix.O_NONBLOCK)
		_ = control(fd, unix.F_SETPIPE_SZ, usualPackets*len(r.packet))
		_ = r.writers[stream].Close()
		go discard(os.NewFile(uintptr(fd), "output"))
	}
}
