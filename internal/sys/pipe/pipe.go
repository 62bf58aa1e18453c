// Package pipe speeds up pipes that prove busy, where the system allows it.
package pipe

const (
	// Busy is how much passes through a pipe before it is worth kernel memory to speed it up.
	Busy = 1 << 20
	// Narrow is what a full pipe holds if it cannot be widened.
	Narrow = 64 << 10
)
