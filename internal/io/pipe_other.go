//go:build !linux

package io

import (
	"io"
	"os"
)

func widenPipe(*os.File) {}

func newPipeReader(file *os.File) io.Reader { return file }
