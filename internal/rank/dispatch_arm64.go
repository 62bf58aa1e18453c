package rank

import (
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// indexesNEON is indexNines.
//
//go:noescape
func indexesNEON(dst []uint32, groups []uint8, source *[9]uint8, names *[16]uint8)

const groupLanes = puzzle.Lanes //nolint:unused // for the assembler, which sees only this package's constants

func init() { kernels[simd.NEON] = newVectorKernel }

func newVectorKernel(r *Ranker) groupKernel {
	if len(r.Source) != 9 {
		return r.indexAny
	}
	return func(dst []uint32, groups []uint8) { indexesNEON(dst, groups, (*[9]uint8)(r.Source), &r.names) }
}
