//go:build !linux

package mem

// Promote does nothing here.
func Promote([]uint64) {}

// AdviseHuge does nothing here.
func AdviseHuge([]byte) {}
