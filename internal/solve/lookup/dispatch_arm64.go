package lookup

import "batch/internal/sys/simd"

// lookUpNEON is lookUpFlat for a multiple of 16 indexes, each of which must be within flat.
//
//go:noescape
func lookUpNEON(dst []uint8, flat *[flatSpan]uint8, indexes []uint32)

func init() { flatKernels[simd.NEON] = lookUpNEON }
