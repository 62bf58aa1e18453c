//go:build !unix

package cache

import (
	"errors"
	"os"
)

// mapFile declines: on Windows a mapped file could be neither replaced nor cleared.
func mapFile(*os.File, int) (data []byte, release func(), err error) {
	return nil, nil, errors.ErrUnsupported
}
