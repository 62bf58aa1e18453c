//go:build !unix

package outfile

import "io/fs"

// fileKey is equal for the same file, and rarely for others.
type fileKey struct{ size, modified int64 }

func keyOf(info fs.FileInfo) fileKey { return fileKey{info.Size(), info.ModTime().UnixNano()} }
