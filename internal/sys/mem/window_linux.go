package mem

import (
	"os"

	"golang.org/x/sys/unix"
)

// MapWindow maps part of a file, from the start of a page, to be read from front to back.
func MapWindow(file *os.File, offset int64, size int) ([]byte, error) {
	window, err := unix.Mmap(int(file.Fd()), offset, size, unix.PROT_READ, unix.MAP_SHARED)
	if err == nil {
		_ = unix.Madvise(window, unix.MADV_SEQUENTIAL) // only a hint
	}
	return window, err
}

// UnmapWindow undoes MapWindow.
func UnmapWindow(window []byte) {
	// Threads can drop pages side by side, but unmap only in turn.
	_ = unix.Madvise(window, unix.MADV_DONTNEED)
	_ = unix.Munmap(window)
}
