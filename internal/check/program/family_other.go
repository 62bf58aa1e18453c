//go:build unix && !linux

package program

import (
	"syscall"

	"batch/internal/sys/mem"
)

// family has no members here: a descendant that leaves its process group cannot be found.
type family struct{ root int }

func (*family) signal(syscall.Signal) (anyRunning bool) { return false }

func (*family) resident() mem.Size { return 0 }
