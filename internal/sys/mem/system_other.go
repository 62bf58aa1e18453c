//go:build !linux && !darwin && !windows

package mem

// AdviseHuge does nothing here.
func AdviseHuge([]byte) {}

// Available sets no limit: only --memory does on this system.
func Available() Room { return Room{Unlimited, Unlimited} }
