//go:build unix

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"batch/internal/check/program"
)

// superviseIfAsked does not return if this process was started to supervise a program.
func superviseIfAsked(args []string) {
	if len(args) != 1 || args[0] != program.SupervisorArgument {
		return
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	os.Exit(int(statusOf(program.Supervise(ctx, adoptOrphans()))))
}

// suspendProgramsToo lets Ctrl-Z reach the programs under test, which have no terminal.
func suspendProgramsToo() {
	// No shell could continue the group of a session's leader, so the system does not stop that either.
	if session, _ := unix.Getsid(0); session == syscall.Getpgrp() || signal.Ignored(syscall.SIGTSTP) {
		return
	}
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, syscall.SIGTSTP)
	go func() {
		for range stopped {
			program.Suspend(stopUntilContinued)
		}
	}()
}

func stopUntilContinued() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	<-continued
}
