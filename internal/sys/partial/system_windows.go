package partial

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// lock takes a file's lock, which lasts until held is closed or the process dies.
func lock(name string, wait bool) (held *os.File, ok bool) {
	path, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, false
	}
	// Unlike one of os.Open, this handle lets the file be renamed and removed.
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(path, windows.GENERIC_READ, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return nil, false
	}
	held = os.NewFile(uintptr(handle), name)
	if lockHandle(handle, wait) != nil {
		_ = held.Close()
		return nil, false
	}
	return held, true
}

// lockHandle locks a byte far past the file's end, since no other handle may read or write what is locked.
func lockHandle(file windows.Handle, wait bool) error {
	how := uint32(windows.LOCKFILE_EXCLUSIVE_LOCK)
	if !wait {
		how |= windows.LOCKFILE_FAIL_IMMEDIATELY
	}
	return windows.LockFileEx(file, how, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
}

// TryLock takes an open file's lock, unless another process holds it.
func TryLock(file *os.File) bool {
	return !errors.Is(lockHandle(windows.Handle(file.Fd()), false), windows.ERROR_LOCK_VIOLATION)
}

// WhenFree tries an operation for a little while, if its file is in use: by a virus scanner, or a rename that is under way.
func WhenFree(operation func() error) error {
	const patience = 2 * time.Second
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		err := operation()
		isInUse := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !isInUse || time.Since(start) > patience {
			return err
		}
	}
}

// forbidsRename is never so here: a target that is refused is in use, and a copy would change it under its reader.
func forbidsRename(error) bool { return false }

const unpolled = 0

// openToSync is how a file must be opened to be synced.
const openToSync = os.O_WRONLY

func keepOwner(*os.File, fs.FileInfo) {}
