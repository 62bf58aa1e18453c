package mem

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// MapWindow maps part of a file, from the start of a page, to be read from front to back.
// It declines if address space is limited, since the heap and the tables may need it all.
func MapWindow(file *os.File, offset int64, size int) ([]byte, error) {
	if _, isLimited := limitOf(unix.RLIMIT_AS); isLimited {
		return nil, errors.ErrUnsupported
	}
	window, err := unix.Mmap(int(file.Fd()), offset, size, unix.PROT_READ, unix.MAP_SHARED)
	if err == nil {
		_ = unix.Madvise(window, unix.MADV_SEQUENTIAL) // only a hint
	}
	return window, err
}

// DropPages frees the memory of a window's start, which can still be read. Unlike unmapping, threads can do so side by side.
// The call is raw, or the Go runtime would take it for a wait, and keep interrupting the workers to find its processor other work.
func DropPages(start []byte) {
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(unsafe.SliceData(start))), uintptr(len(start)), unix.MADV_DONTNEED)
}

// UnmapWindow undoes MapWindow.
func UnmapWindow(window []byte) { _ = unix.Munmap(window) }
