//go:build !linux

package partial

import "os"

func startWriteback(*os.File, int64, int64) {}
