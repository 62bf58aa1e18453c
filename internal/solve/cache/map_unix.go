//go:build unix

package cache

import (
	"os"
	"syscall"

	"batch/internal/sys/mem"
)

func mapFile(file *os.File, size int) (data []byte, release func(), err error) {
	if data, err = syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED); err != nil {
		return nil, nil, err
	}
	mem.AdviseHuge(data)
	return data, func() { _ = syscall.Munmap(data) }, nil
}
