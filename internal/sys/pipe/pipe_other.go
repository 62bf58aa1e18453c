//go:build !linux

package pipe

import (
	"io"
	"os"
)

// Widen does nothing here.
func Widen(*os.File) {}

// NewReader returns a reader of a pipe.
func NewReader(file *os.File) io.Reader { return file }
