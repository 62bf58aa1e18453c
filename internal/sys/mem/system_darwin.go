package mem

import "golang.org/x/sys/unix"

// Available returns the machine's memory.
func Available() Room {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return Room{Unlimited, Unlimited}
	}
	return Room{Free: Size(total), Hard: Unlimited}
}
