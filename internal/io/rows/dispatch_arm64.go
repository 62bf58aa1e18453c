package rows

import "batch/internal/sys/simd"

// findMarksNEON is a markKernel.
//
//go:noescape
func findMarksNEON(dst []int32, text []byte, start int, want int, delimiter byte, lineEnd byte) (marks int, others int)

func init() { markKernels[simd.NEON] = findMarksNEON }
