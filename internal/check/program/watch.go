package program

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"batch/internal/report"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

const (
	sampleEvery = 10 * time.Millisecond
	// restPerSample keeps slow samples of memory to a tenth of one processor.
	restPerSample = 9
	// patience is how long to wait for a process that cannot be ended, or for the pipes that it holds.
	patience = 5 * time.Second
)

// ending is how a shell has ended.
type ending struct {
	failure string // "" if it has ended well
	// mayNotHaveStarted says that its status is the one for a command that cannot be found or started.
	mayNotHaveStarted bool
}

// watcher holds a tree to the limits of its task.
type watcher struct {
	*task
	tree   *tree
	output *streams

	usage    report.Usage
	since    time.Time // from which the clock runs; zero while it stands
	ending   ending
	timedOut bool
}

var errQuit = errors.New("its supervisor was told to end")

// watch runs a task in this process.
func (t *task) watch(input *os.File, orders <-chan order, adoptsOrphans bool) (Outcome, error) {
	output, err := openStreams(string(t.OutputPath))
	if err != nil {
		return Outcome{}, err
	}
	defer output.close()
	tree, err := startTree(string(t.Command), input, output, adoptsOrphans)
	if err != nil {
		return Outcome{}, err
	}
	w := &watcher{task: t, tree: tree, output: output, since: tree.started}
	output.start(t.MaxOutput)
	err = w.wait(orders)
	w.stopClock()
	leftRunning := tree.end()
	cpu, peak := tree.usage()
	w.usage.CPU, w.usage.Peak = cpu, max(w.usage.Peak, peak)
	err = cmp.Or(err, output.finish())
	return w.outcome(leftRunning), err
}

// wait returns once the shell has ended, or a limit is passed.
func (w *watcher) wait(orders <-chan order) error {
	timeout, sample := w.whenTimeIsUp(), time.After(sampleEvery)
	for !w.isOverMemory() {
		select {
		case w.ending = <-w.tree.shellEnded:
			return nil
		case <-w.output.cutOff:
			return nil
		case <-timeout:
			w.timedOut = true
			return nil
		case <-sample:
			start := time.Now()
			w.usage.Peak = max(w.usage.Peak, w.tree.resident())
			sample = time.After(max(sampleEvery, restPerSample*time.Since(start)))
		case o := <-orders:
			if o == quit {
				return errQuit
			}
			w.setPaused(o == pause)
			timeout = w.whenTimeIsUp()
		}
	}
	return nil
}

func (w *watcher) setPaused(paused bool) {
	w.stopClock()
	w.tree.setPaused(paused)
	if !paused {
		w.since = time.Now()
	}
}

func (w *watcher) stopClock() {
	if !w.since.IsZero() {
		w.usage.Took += time.Since(w.since)
	}
	w.since = time.Time{}
}

// whenTimeIsUp returns nil, which is never ready, if there is no limit or the clock stands.
func (w *watcher) whenTimeIsUp() <-chan time.Time {
	if w.Timeout <= 0 || w.since.IsZero() {
		return nil
	}
	return time.After(w.Timeout - w.usage.Took - time.Since(w.since))
}

func (w *watcher) isOverMemory() bool { return w.Memory > 0 && w.usage.Peak > w.Memory }

// outcome blames a limit before a crash, which may well follow from it.
func (w *watcher) outcome(leftRunning bool) Outcome {
	o := Outcome{Usage: w.usage, OutputSize: w.output.size}
	lastWords := w.output.complaints.lastLine()
	complaint, isShells := cutShellName(lastWords)
	switch {
	case w.isOverMemory():
		o.Verdict, o.Failure = report.MemoryLimit, fmt.Sprintf("the program took more than %v of memory", w.Memory)
	case w.output.size > w.MaxOutput:
		o.Verdict, o.Failure = report.OutputLimit, fmt.Sprintf("the program printed more than %v", mem.Size(w.MaxOutput))
	case w.timedOut:
		o.Verdict, o.Failure = report.TimeLimit, fmt.Sprintf("the program did not finish within %v", w.Timeout)
	case w.ending.mayNotHaveStarted && isShells:
		o.Verdict, o.Failure = report.RuntimeError, "the shell cannot find or start the command: "+quote.Text(complaint)
		o.NotStarted = true
		return o
	case w.ending.failure != "":
		o.Verdict, o.Failure = report.RuntimeError, w.ending.failure
	default:
		o.LeftRunning = leftRunning
		return o
	}
	if lastWords != "" {
		o.Failure += "; its last words on standard error were " + quote.Cut(lastWords, int64(len(lastWords)))
	}
	return o
}
