//go:build !linux

package program

// Here a descendant that leaves its process group cannot be found.

func allChildren() []int { return nil }

func (*process) endStrays() bool { return false }
