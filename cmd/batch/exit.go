package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"batch/internal/io"
	"batch/internal/judge"
	"batch/internal/partial"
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

type usageError struct{ message string }

func (e *usageError) Error() string { return e.message }

func usagef(layout string, args ...any) error { return &usageError{fmt.Sprintf(layout, args...)} }

// statusOf is the one place that maps errors to exit statuses.
func statusOf(err error) exit {
	var status exit
	var usage *usageError
	var input *io.InputError
	var jury *juryError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &status):
		return status
	case errors.As(err, &usage):
		return exitUsage
	case errors.As(err, &input), errors.As(err, &jury), errors.Is(err, judge.ErrNoInputs):
		return exitBadInput
	}
	return exitUnfinished
}

// conclude reports what ended a run, and returns its status.
func conclude(out *console, args []string, err error) exit {
	var reported exit
	switch {
	case err == nil || errors.As(err, &reported):
	case isClosedPipe(err):
		return exit(128 + syscall.SIGPIPE)
	case asksForTestlib(args):
		out.line("FAIL " + err.Error())
		return testlibFail
	default:
		out.error(err)
	}
	return statusOf(err)
}

// isClosedPipe is for a named pipe, and for Windows: elsewhere the runtime ends
// the process when standard output is closed.
func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || os.PathSeparator == '\\' && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}

func dieOnSignals(out *console) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() { dieOf(<-signals, out) }()
}

// dieOf removes unfinished files and then lets the signal do its work.
func dieOf(caught os.Signal, out *console) {
	tidied := make(chan struct{})
	go func() {
		partial.Abandon()
		out.stopProgress()
		close(tidied)
	}()
	select {
	case <-tidied:
	case <-time.After(500 * time.Millisecond): // a stalled terminal or disk
	}
	signal.Reset()
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(caught) == nil {
		time.Sleep(100 * time.Millisecond)
	}
	number, _ := caught.(syscall.Signal)
	os.Exit(128 + int(number))
}
