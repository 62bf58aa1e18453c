//go:build !linux

package partial

import "os"

func keepACL(_, _ *os.File) error { return nil }
