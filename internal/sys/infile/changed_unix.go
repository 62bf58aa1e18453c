//go:build unix

package infile

import (
	"os"

	"golang.org/x/sys/unix"
)

// Changed returns when a file last changed, in nanoseconds. Unlike the time of modification, cp -p cannot set it back.
func Changed(file *os.File) (int64, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return stat.Ctim.Nano(), err
}
