//go:build unix

package partial

import (
	"errors"
	"io/fs"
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

// WhenFree performs an operation at once, since here no other use of a file is in its way.
func WhenFree(operation func() error) error { return operation() }

// forbidsRename reports whether a rename failed for what its target is: a mount
// point, or somebody else's file in a sticky folder.
func forbidsRename(err error) bool {
	return errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EXDEV) || errors.Is(err, fs.ErrPermission)
}

// unpolled means nothing to a regular file, and spares the four system calls that set and clear it for the poller.
const unpolled = syscall.O_NONBLOCK

// openToSync is how a file must be opened to be synced.
const openToSync = os.O_RDONLY

// keepOwner gives a file the owner and the group of another, as far as that is allowed.
func keepOwner(file *os.File, old fs.FileInfo) {
	stat, ok := old.Sys().(*syscall.Stat_t)
	if ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

// TryLock takes an open file's lock, unless another process holds it.
func TryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
