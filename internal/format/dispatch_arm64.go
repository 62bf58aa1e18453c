package format

import "batch/internal/sys/simd"

// These are quadKernels.

//go:noescape
func spellShortNEON(dst []byte, moves []uint8, quads *quadTable) int

//go:noescape
func spellLongNEON(dst []byte, moves []uint8, quads *quadTable) int

func init() {
	spellKernels[simd.NEON] = func(unsolvable string) bulkSpeller {
		return newQuadSpeller(unsolvable, spellShortNEON, spellLongNEON)
	}
}
