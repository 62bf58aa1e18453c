//go:build !linux && !darwin && !windows

package mem

// AdviseHuge does nothing here.
func AdviseHuge([]byte) {}

// Available sets no limit on this system.
func Available() Room { return Room{Unlimited, Unlimited} }
