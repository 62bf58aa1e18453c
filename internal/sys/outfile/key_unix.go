//go:build unix

package outfile

import (
	"io/fs"
	"syscall"
)

// fileKey is equal for the same file, and rarely for others.
type fileKey uint64

func keyOf(info fs.FileInfo) fileKey {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileKey(stat.Ino)
	}
	return 0
}
