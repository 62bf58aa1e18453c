package pipe

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Widen lets both ends of a pipe run longer between waits. It is only a hint.
func Widen(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

// reader speeds up a pipe that proves busy. A plain read holds the pipe's
// lock while it copies, which stalls the writer; so this moves the pages to a
// pipe of its own, which is quick, and copies from there.
type reader struct {
	*os.File
	read    int
	in, out *os.File // nil until the pipe is busy, or if splicing fails
}

// NewReader returns a reader of a pipe.
func NewReader(file *os.File) io.Reader { return &reader{File: file} }

func (p *reader) Read(buffer []byte) (int, error) {
	if p.in != nil {
		moved, err := p.splice(len(buffer))
		if moved > 0 && err == nil {
			return io.ReadFull(p.out, buffer[:moved])
		}
		_ = errors.Join(p.in.Close(), p.out.Close()) // a plain read will tell the end from an error
		p.in = nil
	}
	n, err := p.File.Read(buffer)
	if p.read < Busy {
		p.read += n
		if p.read >= Busy {
			p.speedUp()
		}
	}
	return n, err
}

func (p *reader) speedUp() {
	Widen(p.File)
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) == nil {
		p.out, p.in = os.NewFile(uintptr(ends[0]), p.Name()), os.NewFile(uintptr(ends[1]), p.Name())
		Widen(p.in)
	}
}

func (p *reader) splice(most int) (moved int, err error) {
	conn, err := p.SyscallConn()
	if err != nil {
		return 0, err
	}
	var spliceErr error
	err = conn.Read(func(fd uintptr) bool {
		for {
			n, err := unix.Splice(int(fd), nil, int(p.in.Fd()), nil, most, 0)
			moved, spliceErr = int(n), err
			if !errors.Is(err, unix.EINTR) {
				return !errors.Is(err, unix.EAGAIN)
			}
		}
	})
	if err != nil {
		return 0, err
	}
	return moved, spliceErr
}
