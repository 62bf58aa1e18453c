// Package program runs somebody's program on an input, and keeps what it prints.
//
// The program runs to its end before anything is judged, so that its time is its
// own. Its output goes to a temporary file, which keeps memory flat. Afterwards it
// and everything that it has started are ended.
package program

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"batch/internal/fault"
	"batch/internal/report"
	"batch/internal/sys/mem"
	"batch/internal/sys/partial"
	"batch/internal/sys/quote"
)

// Run is a program that has run.
type Run struct {
	Took, CPU time.Duration
	// Failure says why it fails whatever it printed, if it does, and Verdict is the word for that.
	Failure string
	Verdict report.Verdict
	// LeftRunning says that a process which it started had to be ended.
	LeftRunning bool
	output      *partial.File
}

// Output returns what the program printed.
func (r *Run) Output() io.Reader { return io.NewSectionReader(r.output, 0, r.output.Size()) }

// Close removes the output.
func (r *Run) Close() { r.output.Discard() }

// maxOutput is far more than the longest reasonable paths for an input of some size take.
func maxOutput(input int64) int64 { return int64(64*mem.MiB) + 64*input }

var (
	mutex   sync.Mutex
	current *process
)

// Abandon ends any program that is running, and blocks all later starts. It is for
// a process that is about to die of a signal.
func Abandon() {
	mutex.Lock()
	if current != nil {
		current.end()
		current.endStrays()
	}
}

// Start runs a shell command with a regular file as its standard input, and waits
// for it. A timeout of 0 is none. The error is never the program's fault.
func Start(command string, input *os.File, timeout time.Duration) (*Run, error) {
	info, err := input.Stat()
	if err != nil {
		return nil, fault.Read.Failed(input.Name(), err)
	}
	output, err := partial.Scratch()
	if err != nil {
		return nil, fault.Write.Failed(os.TempDir(), err)
	}
	run := &Run{output: output}
	if err := run.supervise(command, input, timeout, maxOutput(info.Size())); err != nil {
		run.Close()
		return nil, err
	}
	return run, nil
}

func (r *Run) supervise(command string, input *os.File, timeout time.Duration, most int64) error {
	started := time.Now() // the program runs before launch returns
	p, err := launch(command, input)
	if err != nil {
		return fmt.Errorf("cannot run the program: %w", err)
	}
	var first sync.Once
	stop := func(verdict report.Verdict, why string) {
		first.Do(func() { r.Verdict, r.Failure = verdict, why })
		p.end()
	}
	if timeout > 0 {
		timer := time.AfterFunc(timeout, func() { stop(report.TimeLimit, fmt.Sprintf("the program did not finish within %v", timeout)) })
		defer timer.Stop()
	}

	var group errgroup.Group
	var complaints tail
	group.Go(func() error {
		_, _ = io.Copy(&complaints, p.stderr)
		return nil
	})
	group.Go(func() error {
		n, err := io.Copy(r.output, io.LimitReader(p.stdout, most+1))
		if n > most {
			stop(report.OutputLimit, fmt.Sprintf("the program printed more than %v", mem.Size(most)))
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			p.end()
			return fault.Write.Failed(os.TempDir(), err)
		}
		return nil
	})

	waitErr := p.command.Wait()
	r.Took = time.Since(started)
	if state := p.command.ProcessState; state != nil {
		r.CPU = state.UserTime() + state.SystemTime()
	}
	first.Do(func() {
		if r.Failure = describe(waitErr); r.Failure != "" {
			r.Verdict = report.RuntimeError
		}
	})
	r.LeftRunning = p.finish() && r.Failure == ""
	err = group.Wait()
	_ = errors.Join(p.stdout.Close(), p.stderr.Close())
	if line := complaints.lastLine(); r.Failure != "" && line != "" {
		r.Failure += "; its last words on standard error were " + quote.Cut(line, int64(len(line)))
	}
	return err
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
