package main

import (
	"time"

	"golang.org/x/sys/windows"
)

// shellExpands is false, since cmd and PowerShell pass *.in on as it is.
const shellExpands = false

func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(kernel)+ticks(user)) * 100 * time.Nanosecond
}

// Windows needs no supervisor, and has no Ctrl-Z.

func superviseIfAsked([]string) {}

func suspendProgramsToo() {}
