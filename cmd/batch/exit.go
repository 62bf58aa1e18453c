package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"batch/internal/check/program"
	"batch/internal/console"
	"batch/internal/fault"
	"batch/internal/sys/outfile"
	"batch/internal/sys/partial"
)

// exit is an exit status. As an error, it says that all has been reported.
type exit int

const (
	exitDone exit = iota
	exitWrong
	exitUsage
	exitBadInput
	exitUnfinished
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// statusOf is the one place that maps errors to exit statuses.
func statusOf(err error) exit {
	switch status, reported := errors.AsType[exit](err); {
	case err == nil:
		return exitDone
	case reported:
		return status
	case fault.Is[*fault.Usage](err):
		return exitUsage
	case fault.IsBadInput(err):
		return exitBadInput
	case isClosedPipe(err):
		return statusAfter(syscall.SIGPIPE)
	}
	return exitUnfinished
}

// conclude reports what ended a run, and returns its status.
func conclude(out *console.Console, isTestlib bool, err error) exit {
	switch {
	case err == nil || fault.Is[exit](err):
	case isClosedPipe(err):
		// Without a handler, the runtime dies of a write to a closed standard output, as cat does.
		signal.Reset(syscall.SIGPIPE)
		if failure, _ := errors.AsType[*fault.File](err); failure != nil && failure.Name == outfile.StdoutName {
			_, _ = os.Stdout.WriteString("\n")
		}
	case isTestlib:
		out.Line("FAIL " + explain(err))
		return testlibFail
	default:
		out.Error(err)
	}
	return statusOf(err)
}

// statusAfter returns the status that a shell gives a command which a signal has killed.
func statusAfter(s syscall.Signal) exit { return exit(128 + int(s)) }

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || os.PathSeparator == '\\' && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}

// dieOnSignals sees to it that no signal which can be caught leaves a file or a process behind.
func dieOnSignals(out *console.Console, isTestlib bool) {
	fatal := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT}
	if isTestlib {
		// Left to the runtime, these and its own failures exit 2, which would blame the contestant.
		fatal = append(fatal, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP)
		debug.SetTraceback("crash")
	}
	// With a handler for SIGPIPE, a write to a closed pipe fails like any other.
	wanted := []os.Signal{syscall.SIGPIPE}
	for _, s := range fatal {
		if !signal.Ignored(s) {
			wanted = append(wanted, s)
		}
	}
	caught := make(chan os.Signal, len(wanted))
	signal.Notify(caught, wanted...)
	go func() {
		for s := range caught {
			if number, _ := s.(syscall.Signal); number != syscall.SIGPIPE {
				dieOf(number, out, isTestlib)
			}
		}
	}()
}

// dieOf tidies up, and then ends the process as the signal would have.
func dieOf(caught syscall.Signal, out *console.Console, isTestlib bool) {
	program.Abandon()
	partial.Abandon()
	isPolite := caught == syscall.SIGINT || caught == syscall.SIGTERM || caught == syscall.SIGHUP
	shown := make(chan struct{})
	go func() {
		if out.StopProgress(); isTestlib && !isPolite {
			out.Line("FAIL " + caught.String())
		}
		close(shown)
	}()
	select {
	case <-shown:
	case <-time.After(500 * time.Millisecond): // a stalled terminal
	}
	// The runtime would answer the others with a dump of its goroutines.
	if isPolite {
		signal.Reset()
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(caught) == nil {
			time.Sleep(100 * time.Millisecond)
		}
	} else if isTestlib {
		os.Exit(int(testlibFail))
	}
	os.Exit(int(statusAfter(caught)))
}
