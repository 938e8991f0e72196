package command

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

// pipes are where a command writes. Once it has exited, finish takes what is left in them.
type pipes struct {
	stdout, stderr *os.File
	finish         func()
}

func openPlainPipes(stdout, stderr io.Writer) (pipes, error) {
	out, err := openPipe(stdout)
	if err != nil {
		return pipes{}, err
	}
	errs, err := openPipe(stderr)
	if err != nil {
		out.finish()
		return pipes{}, err
	}
	return pipes{out.writer, errs.writer, func() {
		out.finish()
		errs.finish()
	}}, nil
}

// pipe carries one of a shell's outputs. Waiting for its end would wait for
// every child that inherited it, and closing it early would lose the last
// lines, so once the shell has gone it takes just what is already there.
type pipe struct {
	reader, writer *os.File
	kept           io.Writer
	copyEnded      chan struct{}
}

func openPipe(kept io.Writer) (*pipe, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{reader: reader, writer: writer, kept: kept, copyEnded: make(chan struct{})}
	go func() {
		defer close(p.copyEnded)
		_, _ = io.Copy(kept, reader)
	}()
	return p, nil
}

// finish is called when the shell has exited. Nothing is kept after it returns.
func (p *pipe) finish() {
	_ = p.writer.Close()
	_ = p.reader.SetReadDeadline(time.Now())
	<-p.copyEnded
	_ = p.reader.SetReadDeadline(time.Time{})
	p.readBuffered()
	go discard(p.reader)
}

// discard keeps a pipe open for a child that was left running on purpose, and would die of writing to a closed one.
func discard(reader *os.File) {
	defer reader.Close()
	_, _ = io.Copy(io.Discard, reader)
}

func (p *pipe) readBuffered() {
	const largestPipe = 1 << 20
	raw, err := p.reader.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(fd uintptr) (done bool) {
		buffer := make([]byte, 4096)
		for total := 0; total < largestPipe; {
			n, err := syscall.Read(int(fd), buffer)
			if errors.Is(err, syscall.EINTR) {
				continue
			}
			if n <= 0 {
				break
			}
			_, _ = p.kept.Write(buffer[:n])
			total += n
		}
		return true
	})
}
