package rows

import "batch/internal/sys/simd"

// findMarksAVX2 is a markKernel.
//
//go:noescape
func findMarksAVX2(dst []int32, text []byte, start int, want int, delimiter byte, lineEnd byte) (marks int, others int)

func init() { markKernels[simd.AVX2] = findMarksAVX2 }
