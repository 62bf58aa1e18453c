package partial

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback asks for part of a file to go to the disk. It is only a hint, and does not wait.
func startWriteback(file *os.File, offset, size int64) {
	go func() {
		if conn, err := file.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _ = unix.SyncFileRange(int(fd), offset, size, unix.SYNC_FILE_RANGE_WRITE) })
		}
	}()
}
