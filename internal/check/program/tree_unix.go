//go:build unix

package program

import (
	"errors"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"batch/internal/sys/mem"
)

// tree is every descendant of this process, which is a supervisor.
type tree struct {
	family
	shell      shell
	started    time.Time
	shellEnded chan ending
	allReaped  chan struct{}

	// These are about the processes that have been reaped.
	isShellReaped atomic.Bool
	cpu, peak     atomic.Int64
}

func startTree(command string, input *os.File, output *streams, adoptsOrphans bool) (t *tree, err error) {
	t = &tree{family: family{root: os.Getpid()}, shellEnded: make(chan ending, 1), allReaped: make(chan struct{})}
	start := startShell
	if adoptsOrphans {
		start = adoptShell
	}
	if t.shell, err = start(command, input, output); err != nil {
		return nil, err
	}
	t.started = time.Now()
	_ = syscall.Kill(t.shell.pid, syscall.SIGCONT) // an adopted one waits for this
	go t.reap()
	return t, nil
}

// reap waits for every child, an adopted one too, as soon as it ends.
func (t *tree) reap() {
	defer close(t.allReaped)
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, 0, &usage)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return
		}
		t.cpu.Add(usage.Utime.Nano() + usage.Stime.Nano())
		t.peak.Store(max(t.peak.Load(), int64(peakOf(&usage))))
		if pid == t.shell.pid && !t.isShellReaped.Swap(true) {
			t.shellEnded <- endingOf(status)
		}
	}
}

func peakOf(usage *syscall.Rusage) mem.Size {
	if runtime.GOOS == "darwin" {
		return mem.Size(usage.Maxrss)
	}
	return mem.Size(usage.Maxrss) * mem.KiB
}

// usage returns the processor time of all that have ended, and the peak of the largest.
func (t *tree) usage() (cpu time.Duration, peak mem.Size) {
	return time.Duration(t.cpu.Load()), mem.Size(t.peak.Load())
}

// signalAll reports whether the family had a member that was running.
func (t *tree) signalAll(s syscall.Signal) (anyRunning bool) {
	// The group gets it at once, or a shell could outlast its child and print "Killed".
	if !t.isShellReaped.Load() {
		_ = syscall.Kill(-t.shell.group, s)
		_ = syscall.Kill(t.shell.pid, s)
	}
	anyRunning = t.signal(s)
	_ = syscall.Kill(-t.shell.group, s) // all that can be found where the family cannot
	return anyRunning
}

func (t *tree) setPaused(paused bool) {
	if paused {
		t.signalAll(syscall.SIGSTOP)
	} else {
		t.signalAll(syscall.SIGCONT)
	}
}

// end kills all that is left, and reports whether there was anything.
func (t *tree) end() (anyRunning bool) {
	// It takes rounds, since a process may start another before it is killed.
	for start := time.Now(); time.Since(start) < patience; {
		select {
		case <-t.allReaped:
			groupHadOrphans := syscall.Kill(-t.shell.group, syscall.SIGKILL) == nil
			return anyRunning || groupHadOrphans
		case <-time.After(time.Millisecond):
			anyRunning = t.signalAll(syscall.SIGKILL) || anyRunning
		}
	}
	return anyRunning
}
