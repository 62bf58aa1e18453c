package io

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets both ends of a pipe run longer between waits. It is only a hint.
func widenPipe(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
