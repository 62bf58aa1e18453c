//go:build !unix

package mem

import "runtime/debug"

func allocate(size int) (area []byte, free func(), err error) {
	debug.FreeOSMemory() // any array that was freed before
	return make([]byte, size), nil, nil
}
