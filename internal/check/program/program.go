// Package program runs somebody's program on an input, within limits, and keeps what it prints.
//
// The program runs to its end before anything is judged, so that its time is its
// own. Its output goes to a temporary file, which keeps memory flat.
//
// A tree is the shell that runs the command, and all that it starts. No tree outlives
// this process, however that ends. On Windows the tree is a job object, which the system
// ends with its owner. On Unix it is the child of a supervisor: a second copy of this
// executable, which ends the tree when its socket to the first one closes.
package program

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"batch/internal/fault"
	"batch/internal/report"
	"batch/internal/sys/mem"
	"batch/internal/sys/partial"
)

// Limits are what a program may take. One that is not positive is none.
type Limits struct {
	Timeout time.Duration
	Memory  mem.Size
}

// task is a run that is to be made.
type task struct {
	Limits
	// These are bytes, since JSON would change a string that is not UTF-8.
	Command, OutputPath []byte
	MaxOutput           int64
}

// Outcome is how a run has ended.
type Outcome struct {
	report.Usage
	// Failure says why it fails whatever it printed, if it does, and Verdict is the word for that.
	Failure string
	Verdict report.Verdict
	// NotStarted says that the failure is the shell's, which cannot find or start the command.
	NotStarted bool
	// LeftRunning says that a process which it started had to be ended.
	LeftRunning bool
	OutputSize  int64
}

// Run is a program that has run.
type Run struct {
	Outcome
	output *partial.File
}

// Output returns what the program printed.
func (r *Run) Output() io.Reader { return io.NewSectionReader(r.output, 0, r.OutputSize) }

// Close removes the output.
func (r *Run) Close() { r.output.Discard() }

// maxOutput is far more than the longest reasonable paths for an input of some size take.
func maxOutput(input int64) int64 { return int64(64*mem.MiB) + 64*input }

// Execute runs a shell command with a regular file as its standard input, and waits
// for it. Only one may run at a time. The error is never the program's fault.
func Execute(command string, input *os.File, limits Limits) (*Run, error) {
	info, err := input.Stat()
	if err != nil {
		return nil, fault.Read.Failed(input.Name(), err)
	}
	output, err := partial.Scratch()
	if err != nil {
		return nil, fault.Write.Failed(os.TempDir(), err)
	}
	t := &task{Limits: limits, Command: []byte(command), OutputPath: []byte(output.Name()), MaxOutput: maxOutput(info.Size())}
	outcome, err := t.perform(input)
	if err != nil {
		output.Discard()
		return nil, fmt.Errorf("cannot run the program: %w", err)
	}
	return &Run{outcome, output}, nil
}

// order is what a run can be told.
type order string

const (
	pause  order = "pause"
	resume order = "resume"
	quit   order = "quit"
)

// running is a run that is under way.
type running struct {
	// tell returns once the order no longer depends on this process.
	tell func(order)
	// wait may be called more than once.
	wait func() (Outcome, error)
}

var (
	// mutex is held while a run starts, during a pause, and for good by Abandon.
	mutex   sync.Mutex
	current *running
)

// perform runs a task as the one that Suspend and Abandon are about.
func (t *task) perform(input *os.File) (Outcome, error) {
	mutex.Lock()
	r, err := t.start(input)
	current = r
	mutex.Unlock()
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := r.wait()
	// A run that Abandon has cut short is not to be reported.
	mutex.Lock()
	defer mutex.Unlock()
	current = nil
	return outcome, err
}

// Suspend stops any program and its clock, and blocks all starts, until wait returns.
func Suspend(wait func()) {
	mutex.Lock()
	defer mutex.Unlock()
	if current != nil {
		current.tell(pause)
		defer current.tell(resume)
	}
	wait()
}

// Abandon ends any program, and blocks all later starts. It is for a process that is about to die of a signal.
func Abandon() {
	mutex.Lock()
	if current != nil {
		current.tell(quit)
		_, _ = current.wait()
	}
}
