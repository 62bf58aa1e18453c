package lookup

import "batch/internal/sys/simd"

// lookUpAVX2 is lookUpFlat for a multiple of 16 indexes, each of which must be within flat.
//
//go:noescape
func lookUpAVX2(dst []uint8, flat *[flatSpan]uint8, indexes []uint32)

func init() { flatKernels[simd.AVX2] = lookUpAVX2 }
