//go:build !linux

package mem

import (
	"errors"
	"os"
)

// MapWindow declines: only on Linux is mapping known to be faster than reading.
func MapWindow(*os.File, int64, int) ([]byte, error) { return nil, errors.ErrUnsupported }

// DropPages has none to drop.
func DropPages([]byte) {}

// UnmapWindow has nothing to undo.
func UnmapWindow([]byte) {}
