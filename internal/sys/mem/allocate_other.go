//go:build !unix

package mem

import (
	"errors"
	"os"
	"runtime/debug"
)

func allocate(size int) (area []byte, free func(), err error) {
	debug.FreeOSMemory() // any array that was freed before
	return make([]byte, size), nil, nil
}

// MapFile declines: on Windows a mapped file could be neither replaced nor removed.
func MapFile(*os.File, int, int) (Array, error) { return Array{}, errors.ErrUnsupported }
