package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Promote moves a read-only mapping of a file to huge pages, at the same address, so
// that others may go on reading it. A file has small pages, and random look-ups in a
// large one spend half of their time on the TLB. It stops quietly if the system refuses.
func Promote(mapped []uint64) {
	const page, piece = int(hugePage), 16 * int(hugePage)
	if len(mapped)*8 < 2*page {
		return
	}
	rest := AsBytes(mapped)
	rest = rest[toAlignment(rest, page):]
	for len(rest) >= page {
		size := min(piece, len(rest)/page*page)
		if !replaceByCopy(rest[:size]) {
			return
		}
		rest = rest[size:]
	}
}

func replaceByCopy(target []byte) bool {
	size, spare := uintptr(len(target)), uintptr(hugePage)
	start, err := unix.MmapPtr(-1, 0, nil, size+spare, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return false
	}
	area := unsafe.Slice((*byte)(start), size+spare)
	skip := toAlignment(area, int(hugePage))
	own := area[skip:][:size]
	// Only the edges are unmapped here: once the copy has moved, its old place may be another's.
	for _, edge := range [][]byte{area[:skip], area[skip+len(own):]} {
		if len(edge) > 0 {
			_ = unix.MunmapPtr(unsafe.Pointer(&edge[0]), uintptr(len(edge)))
		}
	}
	AdviseHuge(own)
	copy(own, target)
	_, err = unix.MremapPtr(unsafe.Pointer(&own[0]), size, unsafe.Pointer(&target[0]), size, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	if err != nil {
		_ = unix.MunmapPtr(unsafe.Pointer(&own[0]), size)
	}
	return err == nil
}
