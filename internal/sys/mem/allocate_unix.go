//go:build unix

package mem

import (
	"os"
	"syscall"
)

func allocate(size int) (area []byte, free func(), err error) {
	area, err = syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	return area, func() { _ = syscall.Munmap(area) }, err
}

// MapFile returns the words that follow so many bytes of a file. They must not be changed.
func MapFile(file *os.File, skip, words int) (Array, error) {
	data, err := syscall.Mmap(int(file.Fd()), 0, skip+words*8, syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return Array{}, err
	}
	AdviseHuge(data)
	return Array{AsWords(data[skip:]), func() { _ = syscall.Munmap(data) }}, nil
}
