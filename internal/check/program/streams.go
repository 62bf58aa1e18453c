package program

import (
	"bytes"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"batch/internal/fault"
)

// streams takes what a program writes to its standard output and standard error.
type streams struct {
	stdout, stderr pipe
	file           *os.File
	copying        errgroup.Group
	// cutOff is closed if no more output is taken: there is too much, or it cannot be kept.
	cutOff chan struct{}

	// These are known after finish.
	size       int64
	complaints tail
}

type pipe struct{ reader, writer *os.File }

// openStreams keeps standard output in a file that its reader has open already.
func openStreams(path string) (*streams, error) {
	s := &streams{cutOff: make(chan struct{})}
	var errs [3]error
	s.file, errs[0] = os.OpenFile(path, os.O_WRONLY, 0)
	_ = os.Remove(path) // so that not even kill -9 leaves it behind; Windows refuses
	s.stdout.reader, s.stdout.writer, errs[1] = os.Pipe()
	s.stderr.reader, s.stderr.writer, errs[2] = os.Pipe()
	err := errors.Join(errs[:]...)
	if err != nil {
		s.close()
	}
	return s, err
}

// start begins to read, once the program has the pipes. It takes one byte more than the most that is allowed.
func (s *streams) start(most int64) {
	_ = errors.Join(s.stdout.writer.Close(), s.stderr.writer.Close())
	s.copying.Go(func() error {
		_, _ = io.Copy(&s.complaints, s.stderr.reader)
		return nil
	})
	s.copying.Go(func() (err error) {
		s.size, err = io.Copy(s.file, io.LimitReader(s.stdout.reader, most+1))
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		}
		if s.size > most || err != nil {
			close(s.cutOff)
		}
		return fault.Write.Failed(os.TempDir(), err)
	})
}

// finish reads what is left in the pipes, but does not wait long for a writer that could not be ended.
func (s *streams) finish() error {
	deadline := time.Now().Add(patience)
	_ = errors.Join(s.stdout.reader.SetReadDeadline(deadline), s.stderr.reader.SetReadDeadline(deadline))
	return s.copying.Wait()
}

func (s *streams) close() {
	for _, file := range []*os.File{s.file, s.stdout.reader, s.stdout.writer, s.stderr.reader, s.stderr.writer} {
		_ = file.Close() // some are closed already
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1 << 10
	*t = append(*t, p[max(0, len(p)-kept):]...)
	*t = (*t)[:copy(*t, (*t)[max(0, len(*t)-kept):])]
	return len(p), nil
}

func (t *tail) lastLine() string {
	text := bytes.TrimSpace(*t)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}
