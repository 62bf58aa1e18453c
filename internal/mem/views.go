package mem

import (
	"sync/atomic"
	"unsafe"
)

// Aligned returns n zero bytes that start at a multiple of align, a power of two.
func Aligned(n, align int) []byte { return alignWithin(make([]byte, n+align), n, align) }

func alignWithin(area []byte, n, align int) []byte {
	address := uintptr(unsafe.Pointer(&area[0]))
	skip := int(-address & uintptr(align-1))
	return area[skip : skip+n : skip+n]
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
