//go:build linux || darwin || freebsd || netbsd || openbsd

package partial

import (
	"os"
	"syscall"
)

// lock takes a file's lock, which lasts until held is closed or the process dies.
func lock(name string, wait bool) (held *os.File, ok bool) {
	held, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return nil, false
	}
	how := syscall.LOCK_EX
	if !wait {
		how |= syscall.LOCK_NB
	}
	if syscall.Flock(int(held.Fd()), how) != nil {
		_ = held.Close()
		return nil, false
	}
	return held, true
}
