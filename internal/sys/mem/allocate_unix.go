//go:build unix

package mem

import "syscall"

func allocate(size int) (area []byte, free func(), err error) {
	area, err = syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	return area, func() { _ = syscall.Munmap(area) }, err
}
