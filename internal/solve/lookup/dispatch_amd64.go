package lookup

import "batch/internal/sys/simd"

// lookUpAVX2 is lookUpFlat for a multiple of 16 indexes, each of which must be within flat.
//
//go:noescape
func lookUpAVX2(dst []uint8, flat *[flatSpan]uint8, indexes []uint32)

func init() {
	flatKernels[simd.AVX2] = func(dst []uint8, flat *[flatSpan]uint8, indexes []uint32) {
		const step = 16
		whole := len(indexes) / step * step
		lookUpAVX2(dst[:whole], flat, indexes)
		lookUpFlat(dst[whole:], flat, indexes[whole:])
	}
}
