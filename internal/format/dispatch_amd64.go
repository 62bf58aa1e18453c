package format

import "batch/internal/sys/simd"

// These are quadKernels.

//go:noescape
func spellShortAVX2(dst []byte, moves []uint8, quads *quadTable) int

//go:noescape
func spellLongAVX2(dst []byte, moves []uint8, quads *quadTable) int

func init() {
	spellKernels[simd.AVX2] = func(unsolvable string) bulkSpeller {
		return newQuadSpeller(unsolvable, spellShortAVX2, spellLongAVX2)
	}
}
