package mem

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Available returns the machine's free memory.
func Available() Room {
	var status struct { // MEMORYSTATUSEX
		length, load         uint32
		totalPhys, availPhys uint64
		_                    [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return Room{Unlimited, Unlimited}
	}
	return Room{Free: Size(status.availPhys), Hard: Unlimited}
}
