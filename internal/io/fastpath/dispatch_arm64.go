package fastpath

import (
	"math/bits"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// These are groupKernels for 3x3 records of up to 16, 32, 48 and 64 bytes.

//go:noescape
func gather16NEON(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather32NEON(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather48NEON(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather64NEON(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

// compactNEON is a compactKernel, given the packings.
//
//go:noescape
func compactNEON(dst []byte, src []byte, steps int, separators *[16]uint8, orders *[256][8]uint8) (cells int, lines int)

func init() {
	var compact compactKernel = func(dst, src []byte, steps int, separators *[16]uint8) (cells, lines int) {
		return compactNEON(dst, src, steps, separators, packings())
	}
	kernels[simd.NEON] = kernelSet{newVectorKernel, compact.compact, nil}
}

const groupLanes = puzzle.Lanes //nolint:unused // for the assembler, which sees only this package's constants

// gatherPlan is a digitTemplate, laid out for those kernels.
type gatherPlan struct {
	literal, fixed [maxPieces * pieceSize]byte
	cells          [pieceSize]uint8 // offsets
	blanks         [maxBlanks]byte  // the boardSums
}

func newVectorKernel(t *digitTemplate, l layout) groupKernel {
	if !l.suitsVectors() {
		return newScalarKernel(t, l)
	}
	plan := &gatherPlan{blanks: l.boardSums()}
	copy(plan.literal[:], l.literal)
	copy(plan.fixed[:], l.fixed)
	copy(plan.cells[:], l.cells)
	byPieces := [...]func([]uint8, []byte, int, int, *gatherPlan) int{gather16NEON, gather32NEON, gather48NEON, gather64NEON}
	gather := byPieces[(len(l.literal)-1)/pieceSize]
	return func(dst, src []byte, stride, groups int) int { return gather(dst, src, stride, groups, plan) }
}

// packings lists, for each set of eight bytes to keep, the places of those bytes.
var packings = sync.OnceValue(func() *[256][8]uint8 {
	orders := new([256][8]uint8)
	for set := range orders {
		for n, rest := 0, uint64(set); rest != 0; n, rest = n+1, withoutLowest(rest) {
			orders[set][n] = uint8(bits.TrailingZeros64(rest))
		}
	}
	return orders
})
