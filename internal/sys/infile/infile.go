// Package infile opens the files that are read. The path - is standard input.
package infile

import (
	"io/fs"
	"os"

	"batch/internal/fault"
)

// The path of standard input, and what messages call it.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// Name returns what messages call a path.
func Name(path string) string {
	if path == Stdin {
		return StdinName
	}
	return path
}

// Open opens a path for reading. Standard input is never closed.
func Open(path string) (file *os.File, release func(), err error) {
	if path == Stdin {
		return os.Stdin, func() {}, nil
	}
	if file, err = open(path); err != nil {
		return nil, nil, fault.Read.Failed(path, err)
	}
	return file, func() { _ = file.Close() }, nil
}

// Stat describes the file at a path.
func Stat(path string) (fs.FileInfo, error) {
	if path == Stdin {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
