package mem

import "golang.org/x/sys/unix"

// AdviseHuge does nothing here.
func AdviseHuge([]byte) {}

// Available returns the machine's memory.
func Available() Size {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return Unlimited
	}
	return Size(total)
}
