//go:build !linux && !darwin && !windows

package mem

// Available sets no limit on this system.
func Available() Room { return Room{Unlimited, Unlimited} }
