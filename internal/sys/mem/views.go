package mem

import (
	"sync/atomic"
	"unsafe"
)

// Aligned returns n zero bytes that start at a multiple of align, a power of two.
func Aligned(n, align int) []byte { return alignWithin(make([]byte, n+align), n, align) }

func alignWithin(area []byte, n, align int) []byte {
	skip := toAlignment(area, align)
	return area[skip : skip+n : skip+n]
}

// toAlignment returns how many bytes of an area come before a multiple of align.
func toAlignment(area []byte, align int) int {
	address := uintptr(unsafe.Pointer(&area[0]))
	return int(-address & uintptr(align-1))
}

// MakeHuge is make for a table of random look-ups, which gets huge pages unless it
// is small. T must hold no pointers.
func MakeHuge[T any](n int) []T {
	const small, page = 256 << 10, int(hugePage)
	size := n * int(unsafe.Sizeof(*new(T)))
	if size <= small {
		return make([]T, n)
	}
	area := Aligned((size+page-1)/page*page, page)
	AdviseHuge(area)
	return unsafe.Slice((*T)(unsafe.Pointer(&area[0])), n)
}

// AsWords views 8-aligned bytes as words in the machine's byte order.
func AsWords(b []byte) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/8)
}

// AsBytes views words as bytes.
func AsBytes(w []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(w))), len(w)*8)
}

// AsAtomic views words as atomic ones.
func AsAtomic(w []uint64) []atomic.Uint64 {
	return unsafe.Slice((*atomic.Uint64)(unsafe.Pointer(unsafe.SliceData(w))), len(w))
}
