//go:build !unix

package infile

import "os"

// Changed returns when a file was last modified, in nanoseconds.
func Changed(file *os.File) (int64, error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.ModTime().UnixNano(), nil
}

func open(path string) (*os.File, error) { return os.Open(path) }
