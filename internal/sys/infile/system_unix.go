//go:build unix

package infile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Changed returns when a file last changed, in nanoseconds. Unlike the time of modification, cp -p cannot set it back.
func Changed(file *os.File) (int64, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return stat.Ctim.Nano(), err
}

// open is os.Open without the five system calls that offer a file to the poller, which takes no regular one.
func open(path string) (*os.File, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, err
		}
	}
}
