//go:build unix

package main

import (
	"io/fs"
	"syscall"
	"time"
)

const shellExpands = true

// fileKey is equal for the same file, and rarely for others.
type fileKey uint64

func keyOf(info fs.FileInfo) fileKey {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileKey(stat.Ino)
	}
	return 0
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
