package program

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"batch/internal/sys/mem"
)

// start needs no supervisor, since a job ends with its owner. Windows has no Ctrl-Z, so the only order is to quit.
func (t *task) start(input *os.File) (*running, error) {
	orders := make(chan order, 1)
	return &running{
		tell: func(o order) { orders <- o },
		wait: sync.OnceValues(func() (Outcome, error) { return t.watch(input, orders, false) }),
	}, nil
}

// tree is a job, which no process that the shell starts can leave.
type tree struct {
	job           job
	started       time.Time
	shellEnded    chan ending
	hasShellEnded atomic.Bool
	cpu           time.Duration // once it has ended
	peak          mem.Size      // of the largest process that has been seen
}

func startTree(command string, input *os.File, output *streams, _ bool) (*tree, error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	shell := exec.Command(cmp.Or(os.Getenv("COMSPEC"), "cmd.exe"))
	shell.Stdin, shell.Stdout, shell.Stderr = input, output.stdout.writer, output.stderr.writer
	shell.SysProcAttr = &syscall.SysProcAttr{
		// With /s, cmd takes off the outer quotes and leaves the rest alone.
		CmdLine: `"` + shell.Path + `" /d /s /c "` + command + `"`,
		// It may start nothing before it is in the job.
		CreationFlags: windows.CREATE_SUSPENDED,
	}
	if err := shell.Start(); err != nil {
		job.close()
		return nil, err
	}
	t := &tree{job: job, started: time.Now(), shellEnded: make(chan ending, 1)}
	if err := job.takeSuspended(shell.Process); err != nil {
		job.close()
		return nil, errors.Join(err, shell.Process.Kill())
	}
	t.resident() // so that even the shortest run has a peak
	go func() {
		_ = shell.Wait() // its state is told
		t.hasShellEnded.Store(true)
		t.shellEnded <- endingOf(shell.ProcessState.ExitCode())
	}()
	return t, nil
}

func (t *tree) resident() (total mem.Size) {
	for _, pid := range t.job.processes() {
		now, peak := workingSet(pid)
		total += now
		t.peak = max(t.peak, peak)
	}
	return total
}

// usage returns the processor time of all processes, and the peak of the largest.
func (t *tree) usage() (cpu time.Duration, peak mem.Size) { return t.cpu, t.peak }

func (*tree) setPaused(bool) {}

// end kills all that is left, and reports whether there was anything.
func (t *tree) end() (anyRunning bool) {
	defer t.job.close()
	// A process stays in the list for a moment after its end.
	anyRunning = !t.hasShellEnded.Load() || !t.emptiesWithin(100*time.Millisecond)
	t.job.terminate()
	t.emptiesWithin(patience)
	t.cpu = t.job.cpuTime()
	return anyRunning
}

func (t *tree) emptiesWithin(limit time.Duration) bool {
	for start := time.Now(); time.Since(start) < limit; time.Sleep(time.Millisecond) {
		if len(t.job.processes()) == 0 {
			return true
		}
	}
	return false
}

func endingOf(code int) ending {
	const notFound, firstException = 9009, 0xC0000000
	switch {
	case code == 0:
		return ending{}
	case uint32(code) >= firstException:
		return ending{failure: fmt.Sprintf("the program exited with status %#X", uint32(code))}
	}
	return ending{fmt.Sprintf("the program exited with status %d", code), code == notFound}
}

// cutShellName cannot tell cmd's complaints from those of a program.
func cutShellName(line string) (complaint string, isShells bool) { return line, true }
